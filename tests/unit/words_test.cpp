#include <rapidcheck.h>

#include <set>

#include "analyses/song_vectors.hpp"
#include "core/strings.hpp"
#include "support.hpp"
#include "text/keyness.hpp"
#include "text/language.hpp"
#include "text/lemmas.hpp"
#include "text/lyrics.hpp"
#include "text/sketch.hpp"

namespace vl {
namespace {

std::string words_of(std::string_view text, WordRule rule = WordRule::unicode) {
  const Words words(text, rule);
  return join(std::vector<std::string>(words.begin(), words.end()), "/");
}

std::string content_lemmas(std::string_view line, std::string_view language) {
  std::vector<std::string> lemmas;
  for (const Token& token : tag_line(line, language)) {
    if (token.is_content()) lemmas.push_back(token.lemma);
  }
  return join(lemmas, " ");
}

TEST(Words, FollowTheirRule) {
  const char* text = "Don’t stop, È 나 lovin' son-in-law a_b";
  EXPECT_EQ(words_of(text), "don't/stop/è/나/lovin/son/in/law/a/b");
  EXPECT_EQ(words_of(text, WordRule::hyphenated), "don't/stop/è/나/lovin/son-in-law/a/b");
  EXPECT_EQ(words_of(text, WordRule::python), "don/t/stop/è/나/lovin'/son/in/law/a_b");
  EXPECT_EQ(words_of(text, WordRule::scikit_learn), "don/stop/lovin/son/in/law/a_b");
  EXPECT_EQ(words_of("我们喜欢音乐 नमस्ते"), "我们/喜欢/音乐/नमस्ते");
  EXPECT_EQ(words_of("ฉันรักทะเล"), "ฉัน/รัก/ทะเล");
}

TEST(Language, IsDetected) {
  const std::vector<std::pair<std::string, std::string>> samples{
      {"en", "I left my coat on the morning train and never went back for it"},
      {"it", "Ho lasciato il cappotto sul treno del mattino e non sono più tornato"},
      {"es", "Dejé mi abrigo en el tren de la mañana y nunca volví a buscarlo"},
      {"pt", "Deixei o meu casaco no trem da manhã e nunca mais voltei lá"},
      {"fr", "J'ai laissé mon manteau dans le train du matin et je ne suis jamais revenu"},
      {"de", "Ich habe meinen Mantel im Zug gelassen und bin nie zurückgegangen"},
      {"nl", "Ik heb mijn jas in de trein laten liggen en ben nooit meer teruggegaan"},
      {"sv", "Jag glömde min jacka på tåget i morse och gick aldrig tillbaka"},
      {"pl", "Zostawiłem płaszcz w porannym pociągu i nigdy po niego nie wróciłem"},
      {"tr", "Paltomu sabah treninde unuttum ve bir daha geri dönmedim"},
      {"ru", "Я оставил пальто в утреннем поезде и больше никогда не вернулся"},
      {"ko", "아침 기차에 코트를 두고 내렸어 oh my baby"},
      {"ja", "朝の電車にコートを忘れた"},
      {"zh", "我把外套忘在早班火车上"},
      {"", "oh oh yeah"}};
  for (const auto& [code, text] : samples) EXPECT_EQ(detect_language(text, Words(text)), code) << text;
  for (const char* spelling : {"English", "eng", "en-GB", "EN"}) EXPECT_EQ(language_code(spelling), "en");
}

TEST(Lemmas, ComeFromTablesAndContext) {
  EXPECT_EQ(content_lemmas("Oh, the children were runnin' to bigger houses", "en"), "child run big house");
  EXPECT_EQ(content_lemmas("I left the meeting", "en"), "leave meeting");
  EXPECT_EQ(content_lemmas("Voglio amarti con l'anima e il cuor", "it"), "volere amare anima cuore");
  EXPECT_EQ(content_lemmas("las olas cantan", "es"), "olas cantan");
}

TEST(Keyness, PrefersWordsOfSeveralAuthors) {
  const std::vector<std::string_view> texts{"the sea oh", "the sea oh", "sea oh", "bob oh", "bob",  "bob",
                                            "bob",        "road",       "road",   "road",   "road", "road"};
  const std::vector<std::string_view> languages(texts.size(), "en");
  const auto words = key_words(label_words(texts, languages), Labels{0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1},
                               Labels{0, 1, 2, 3, 3, 3, 3, 4, 5, 6, 7, 8}, 5);
  EXPECT_EQ(word_list(words[0], 5), "sea, bob");
  EXPECT_DOUBLE_EQ(words[0][0].keyness, 3 * std::log(3 / 1.75) - 3 + 1.75);
}

TEST(Families, JoinEditsButNotStrangers) {
  Random random(1, "songs");
  std::vector<Sketch> sketches;
  for (int song = 0; song < 200; ++song) {
    std::string original;
    std::string edit;
    for (int word = 0; word < 30 + song; ++word) {
      const std::string next = "w" + std::to_string(random.below(60)) + " ";
      original += next;
      edit += word % 25 == 24 ? "bleep " : next;
    }
    sketches.insert(sketches.end(), {sketch_of(Words(original)), sketch_of(Words(edit))});
  }
  const auto family = find_families(sketches);
  for (std::int32_t i = 0; i < 400; ++i) ASSERT_EQ(family[i], i / 2 * 2);
}

TEST(Chunks, HoldEveryWordWithinTheLimit) {
  EXPECT_TRUE(rc::check([] {
    std::string song;
    int words = 0;
    for (int lines = *rc::gen::inRange(1, 30); lines > 0; --lines) {
      for (int left = *rc::gen::inRange(1, 150); left > 0; --left)
        song += "w" + std::to_string(words++) + (left > 1 ? " " : "\n");
    }
    const auto count = [](std::string_view text) { return Words(text).size(); };
    const std::size_t capacity = *rc::gen::inRange(6, 200);
    const auto chunks = chunks_of(song + song, capacity, count);
    RC_ASSERT(words_of(join(chunks, " ")) == words_of(song));
    for (const std::string& chunk : chunks) RC_ASSERT(count(chunk) <= capacity);
  }));
}

}  // namespace
}  // namespace vl
