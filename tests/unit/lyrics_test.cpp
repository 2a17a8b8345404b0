#include "text/lyrics.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "text/metrics.hpp"

namespace vl {
namespace {

std::string cleaned(std::string_view raw, std::string_view title = "Paper Boat") {
  return clean_lyrics(raw, title).text;
}

TEST(Cleaning, ReadsEveryKindOfLineBreak) {
  for (const char* raw : {"one two\nthree", "one two\r\nthree", "one two\rthree", "one two\\nthree", "one  two | three",
                          "one two<br>three", "one two<BR />\nthree", " one\u00A0two\u200B \n three\n\n",
                          "<p>one <i>two</i><br/>three</p>"}) {
    EXPECT_EQ(cleaned(raw), "one two\nthree") << raw;
  }
  EXPECT_EQ(cleaned("this | that\nand more"), "this | that\nand more");
}

TEST(Cleaning, DecodesEntitiesAndComposes) {
  EXPECT_EQ(cleaned("R&amp;B &amp;quot;caf&eacute;&quot; it&#39;s &#x41; cafe\u0301 & co; I <3 u"),
            "R&B \"café\" it's A café & co; I <3 u");
}

TEST(Cleaning, RemovesGluedBoilerplate) {
  EXPECT_EQ(cleaned("12 ContributorsTranslationsDeutschPaper Boat LyricsA song about boats, written in… Read "
                    "More\u00A0[Verse 1]\n"
                    "See me floatSee The Kettles LiveGet tickets as low as $17You might also likeDown the drain\nand "
                    "gone1.2KEmbed"),
            "See me float\nDown the drain\nand gone");
  EXPECT_EQ(cleaned("Paper Boat Lyrics\nfloat on\n45EmbedShare URLCopyEmbedCopy"), "float on");
}

TEST(Cleaning, KeepsLinesThatOnlyResembleBoilerplate) {
  for (const char* raw :
       {"These are my Lyrics\nYou might also like\nthe words that I Embed", "See me Live\nGet tickets to the show",
        "Read More books, she said\n3 Contributors paid the rent", "The chorus of the birds\nA bridge too far",
        "hold on\n[do you hear me?]\nhold on", "I drive a 4x4"}) {
    EXPECT_EQ(cleaned(raw), raw);
  }
  EXPECT_EQ(cleaned("Paper Boat Lyrics\nYou might also like my brother\nsure3Embed"),
            "You might also like my brother\nsure");
}

TEST(Structure, FindsSectionsAndWritesOutRepeats) {
  const Lyrics lyrics = clean_lyrics(
      "[Verse 1: A &\nB]\nwalk (x2)\n\nCHORUS:\nsing\nloud\n[Name Surname]\ntalk\n\n[Chorus x2]\n\n(Outro)\nbye\nx2",
      "");
  EXPECT_EQ(lyrics.text, "walk\nwalk\n\nsing\nloud\n\ntalk\n\nsing\nloud\n\nsing\nloud\n\nbye\n\nbye");
  EXPECT_EQ(lyrics.sections, "Verse 1: A & B;CHORUS;Name Surname;CHORUS;CHORUS;Outro;Outro");
  const auto lines = describe_lines(lyrics);
  EXPECT_FALSE(lines[1].in_chorus);
  EXPECT_TRUE(lines[2].in_chorus);
}

TEST(Structure, ReadsTimedLyrics) {
  const Lyrics lyrics = clean_lyrics(
      "[ti:T]\n[offset:+500]\n[00:20.5][00:01.00] again\n[00:05:25]<00:05.25> by <00:06.00> word\n[00:09]\n", "");
  EXPECT_EQ(lyrics.text, "again\nby word\n\nagain");
  EXPECT_EQ(lyrics.times, "0.500;4.750;20.000");
}

TEST(Status, TellsWhyThereIsNothingToAnalyse) {
  std::string playlist;
  for (int i = 1; i <= 12; ++i) playlist += std::to_string(i) + ". The Band - Some Title\n";
  EXPECT_EQ(clean_lyrics(playlist, "").status, Status::not_a_song);
  EXPECT_EQ(clean_lyrics(std::string(kLongestSong + 1, 'a'), "").status, Status::not_a_song);
  for (const char* raw : {"[Instrumental]", "Instrumental", "T Lyrics[Instrumental]Embed"})
    EXPECT_EQ(clean_lyrics(raw, "T").status, Status::instrumental);
  for (const char* raw : {"", " \n", "NA", "...", "Lyrics for this song have yet to be released."})
    EXPECT_EQ(clean_lyrics(raw, "").status, Status::missing);
  EXPECT_EQ(clean_lyrics("사랑해 na", "").status, Status::ok);
}

TEST(Metrics, FollowTheirDefinitions) {
  const LyricMetrics metrics = measure_lyrics("a b\na b\n\nc\na b\nd", WordRule::unicode);
  EXPECT_DOUBLE_EQ(metrics.repeat_ratio.value_or(0), 0.6);
  EXPECT_DOUBLE_EQ(metrics.chorus_score.value_or(0), 0.6);
  EXPECT_DOUBLE_EQ(metrics.entropy, -0.75 * std::log(0.375) - 0.25 * std::log(0.125));
  EXPECT_FALSE(measure_lyrics("all on one line", WordRule::unicode).repeat_ratio);
  std::string cycle;
  for (int i = 0; i < 200; ++i) cycle += "w" + std::to_string(i % 10) + " ";
  EXPECT_DOUBLE_EQ(measure_lyrics(cycle, WordRule::unicode).diversity.value_or(0), 0.2);
}

}  // namespace
}  // namespace vl
