#include "study/derived_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/groups.hpp"
#include "core/matrix.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "text/lyrics.hpp"
#include "text/script.hpp"
#include "text/stop_words.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

Table per_song(const Table& songs, const Schema& schema, const std::function<void(std::size_t row, Table& out)>& add) {
  constexpr std::size_t kRun = 64;
  std::vector<Table> parts(divide_up(songs.rows(), kRun), Table(schema));
  parallel_runs(songs.rows(), kRun, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) add(row, parts[begin / kRun]);
  });
  Table whole(schema);
  for (const Table& part : parts) whole.append(part, indices(part.rows()));
  return whole;
}

WordClass class_of(std::string_view universal_tag) {
  if (universal_tag == "NOUN") return WordClass::noun;
  if (universal_tag == "VERB") return WordClass::verb;
  if (universal_tag == "ADJ") return WordClass::adjective;
  return universal_tag == "_" ? WordClass::unknown : WordClass::other;
}

}  // namespace

std::vector<std::vector<Token>> tag_song(std::string_view lyrics, std::string_view language, std::string_view conllu) {
  std::vector<std::vector<Token>> lines;
  for (const std::string_view line : lines_of(conllu.empty() ? lyrics : "")) lines.push_back(tag_line(line, language));
  for (const std::string_view sentence : stanzas_of(trim(conllu))) {
    auto& tokens = lines.emplace_back();
    for (const std::string_view line : lines_of(sentence)) {
      const auto cells = split(line, '\t');
      // Ranges such as 3-4 and empty nodes such as 5.1 are not words.
      if (cells.size() < 4 || !parse_number<int>(cells[0]) || cells[3] == "PUNCT") continue;
      const std::string word = lower_case(cells[1]);
      tokens.push_back({.word = word,
                        .lemma = cells[2] == "_" ? word : lower_case(cells[2]),
                        .word_class = class_of(cells[3]),
                        .is_stop = (stop_languages(word) & language_set(language)) != 0});
    }
  }
  return lines;
}

const Schema& lines_schema() {
  using enum Type;
  static const Schema schema{
      {"id", text, ""},
      {"line_number", integer, "From 1."},
      {"stanza", integer, "From 1."},
      {"section", text, "The stanza's label."},
      {"chorus", flag, "Labelled as a chorus or, in a song without labels, a stanza that recurs."},
      {"time", real, "In seconds, from LRC."},
      {"script", text, "Of most of its letters."},
      {"script_mix", text, "Each script's share of its letters, as in Hangul 0.75;Latin 0.25."},
      {"line", text, ""}};
  return schema;
}

Table lines_table(const Table& songs) {
  return per_song(songs, lines_schema(), [&](std::size_t row, Table& out) {
    const Lyrics lyrics{.text = songs["lyrics"][row].to_string(),
                        .sections = songs["sections"][row].to_string(),
                        .times = songs["line_times"][row].to_string()};
    const Cell id = songs["id"][row];
    std::size_t number = 0;
    for (const Line& line : describe_lines(lyrics)) {
      std::vector<std::string> shares;
      const auto mix = script_mix(line.text);
      for (const auto& [name, share] : mix) shares.push_back(fmt::format("{} {:.2f}", name, share));
      out.add_row({id, ++number, line.stanza + 1, line.section, line.in_chorus, line.time,
                   mix.empty() ? "" : mix.front().name, join(shares, ";"), line.text});
    }
  });
}

const Schema& words_schema() {
  using enum Type;
  static const Schema schema{
      {"id", text, ""},
      {"line_number", integer, "From 1; the sentence, in a user's CoNLL-U."},
      {"word", text, "In lower case."},
      {"lemma", text, ""},
      {"class", text, "noun, verb, adjective, other or, in a language without tables, unknown."},
      {"stop", flag, "A function word or a vocable."},
      {"content", flag, "A noun, verb or adjective; where the class is unknown, not a stop word."}};
  return schema;
}

Table words_table(const Table& songs) {
  return per_song(songs, words_schema(), [&](std::size_t row, Table& out) {
    const Cell id = songs["id"][row];
    std::size_t number = 0;
    for (const auto& line :
         tag_song(songs["lyrics"][row].text(), songs["language"][row].text(), songs["conllu"][row].text())) {
      ++number;
      for (const Token& token : line)
        out.add_row({id, number, token.word, token.lemma, word_class_name(token.word_class), token.is_stop,
                     token.is_content()});
    }
  });
}

}  // namespace vl
