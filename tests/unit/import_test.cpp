#include <rapidcheck.h>

#include <set>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "study/import/cells.hpp"
#include "study/import/csv.hpp"
#include "study/import/merge.hpp"
#include "support.hpp"
#include "table/print.hpp"
#include "text/language.hpp"
#include "text/lemmas.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

using Cells = std::vector<std::string>;

TEST(Csv, ReadsBackWhatWeWrite) {
  EXPECT_TRUE(rc::check([] {
    const auto cell = rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab ,;\"\n")));
    const Cells cells{*cell, *cell, *cell};
    Table table({{"a"}, {"b"}, {"c"}});
    table.add_row({cells[0], cells[1], cells[2]});
    RC_ASSERT(parse_csv_row(printed(table, Format::csv).substr(6), ',').fields == cells);
  }));
}

TEST(Csv, MendsUnescapedQuotes) {
  const std::string_view text = "A,\"she said \"go\", and\n\"stay\"\nthen left\",1999\nB,\"next\",2000\n";
  ASSERT_TRUE(parse_csv_row(text, ',').stray_quote);
  const CsvRow row = mend_csv_row(text, ',', 3, 1);
  EXPECT_EQ(row.fields, (Cells{"A", "she said \"go\", and\n\"stay\"\nthen left", "1999"}));
  EXPECT_TRUE(text.substr(row.length).starts_with("B,"));
}

TEST(Csv, LetsNoUnclosedQuoteSwallowTheNextRow) {
  const std::string_view text = "A,\"never\nclosed\nB,\"next\"\n";
  const CsvRow row = mend_csv_row(text, ',', 2, 1);
  EXPECT_TRUE(row.fields.empty());
  EXPECT_EQ(text.substr(row.length), "B,\"next\"\n");
}

TEST(Cells, GiveYearsInAnyUsualSpelling) {
  for (const char* date : {"1999", "1999.0", "1999-03-04T10:00:00Z", "04/03/1999", "March 4, 1999", "19990304", "1,999",
                           "36223", "1999.03"}) {
    EXPECT_EQ(year_in(date), 1999) << date;
  }
  for (const char* date : {"", "4/3/99", "soon", "0", "123456789"}) EXPECT_FALSE(year_in(date)) << date;
}

TEST(Merging, DoesNotDependOnTheOrderOfRows) {
  EXPECT_TRUE(rc::check([] {
    std::vector<RowKey> keys(*rc::gen::inRange(1, 30));
    const auto few = rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(0, 3));
    for (std::uint64_t i = 0; i < keys.size(); ++i) {
      keys[i] = {.id = *rc::gen::element<std::string>("", "1", "2"),
                 .title = *few,
                 .artist = *few,
                 .text = *few,
                 .content = i};
      keys[i].joins = keys[i].text == 0;
    }
    const auto songs_of = [&] {
      std::map<std::string, std::vector<std::uint64_t>> songs;
      std::set<std::int32_t> used;
      for (const MergedSong& song : merge_rows(keys)) {
        RC_ASSERT(!songs.contains(song.id));
        for (const auto* rows : {&song.rows, &song.joined}) {
          for (const std::int32_t row : *rows) songs[song.id].push_back(keys[row].content);
          used.insert(rows->begin(), rows->end());
        }
      }
      RC_ASSERT(used.size() == keys.size());
      return songs;
    };
    const auto before = songs_of();
    Random(1, "order").shuffle(std::span(keys));
    RC_ASSERT(songs_of() == before);
  }));
}

std::string mutated(std::string text, Random& random) {
  static const Cells pieces{"\"",
                            "\"\"",
                            ",",
                            ";",
                            "\t",
                            "\n",
                            "\r",
                            "\n\n",
                            "[",
                            "]",
                            "{",
                            "}",
                            ":",
                            "\\",
                            "null",
                            "[00:01.5]",
                            "<0:1>",
                            "(x9)",
                            "[Chorus]",
                            "[Verse",
                            " Lyrics",
                            "Embed",
                            "You might also like",
                            "&#",
                            "&amp;",
                            "<br>",
                            "|",
                            "é",
                            "한",
                            "\xFF",
                            "\"lyrics\":",
                            "\"title\":",
                            "[[]]",
                            "{}",
                            "# newdoc",
                            "See ",
                            " LiveGet tickets as low as $",
                            "…Read More"};
  for (std::size_t edits = 1 + random.below(6); edits > 0; --edits) {
    const std::size_t at = random.below(text.size() + 1);
    const std::size_t kind = random.below(4);
    if (kind == 0) text.erase(at, random.below(12));
    if (kind == 1) text.insert(at, text.substr(random.below(text.size() + 1), random.below(40)));
    if (kind > 1) text.insert(at, pieces[random.below(pieces.size())]);
  }
  return text;
}

/// VERSELENS_FUZZ_ROUNDS asks for a longer run.
TEST(Readers, SurviveDamagedInput) {
  const std::vector<std::pair<const char*, std::string>> samples{
      {"a.csv", "title,artist,lyrics,year\nA,B,\"one \"\"two\"\"\nthree\",1999\nC,D,four five,2000\n"},
      {"a.json",
       R"({"name":"N","songs":[{"title":"A","album":{"name":"X"},"info":[{"year":1}],"lyrics":{"lines":["a b","c"]}}]})"},
      {"a.json", R"({"2001":{"A":"one two three four"},"title":["a"],"columns":["lyrics"],"data":[["x y"]]})"},
      {"a.jsonl", "{\"title\":\"A\",\"lyrics\":\"a\"}\n{\"title\":[\"B\"],\"lyrics\":[\"b\"]}\n"},
      {"a.lrc", "[ti:A]\n[offset:5]\n[00:01.00][00:09]one <00:02.00> two\n[00:03.00]\n"},
      {"a.txt",
       "3 ContributorsA Lyrics[Chorus x2]\nl'uno (x2)\n\n[Chorus]\nSee X LiveGet tickets as low as $1You might also "
       "like2Embed"},
      {"a.conllu", "# newdoc id = 1\n# text = Hi\n1\tHi\thi\tINTJ\t_\t_\t0\troot\t_\t_\n\n"}};
  const auto rounds = parse_number<std::size_t>(environment_variable("VERSELENS_FUZZ_ROUNDS")).value_or(4000);
  std::size_t rows = 0;
  for (std::size_t round = 0; round < rounds; ++round) {
    Random random(round, "fuzz");
    const auto& [name, text] = samples[round % samples.size()];
    const Source source{.name = name, .input = name, .bytes = std::make_shared<std::string>(mutated(text, random))};
    try {
      read_rows(std::span(&source, 1), {}, {}, [&](std::vector<Row>& batch) {
        for (const Row& row : batch) {
          const Lyrics lyrics = lyrics_of(row);
          ASSERT_EQ(find_invalid_utf8(lyrics.text + lyrics.sections), std::string::npos) << *source.bytes;
          for (const Line& line : describe_lines(lyrics))
            (void)tag_line(line.text, detect_language(line.text, Words(line.text)));
          ++rows;
        }
      });
    } catch (const InputError& error) {
      ASSERT_FALSE(error.remedy().empty());
    }
  }
  EXPECT_GT(rows, rounds / 3);
}

}  // namespace
}  // namespace vl
