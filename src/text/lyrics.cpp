#include "text/lyrics.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "core/strings.hpp"
#include "text/boilerplate.hpp"
#include "text/markup.hpp"
#include "text/structure.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace vl {
namespace {

std::vector<TimedLine> read_lines(std::string_view text) {
  if (auto timed = parse_lrc(text)) return std::move(timed->lines);
  std::vector<TimedLine> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back({.text = collapse_spaces(line)});
  return lines;
}

void write_out(const std::vector<Stanza>& stanzas, Lyrics& lyrics) {
  for (const Stanza& stanza : stanzas) {
    for (const TimedLine& line : stanza.lines) {
      lyrics.text.append(line.text).push_back('\n');
      if (line.time) lyrics.times += fmt::format("{}{:.3f}", lyrics.times.empty() ? "" : ";", *line.time);
    }
    lyrics.text += '\n';
    lyrics.sections += (&stanza == stanzas.data() ? "" : ";") + replace_all(stanza.label, ";", ",");
  }
  lyrics.text.resize(trim(lyrics.text).size());
  if (lyrics.sections.find_first_not_of(';') == std::string::npos) lyrics.sections.clear();
}

/// Playlists and charts, which scrapers fetch when a search goes wrong.
bool is_track_list(std::string_view text) {
  static const RE2 entry(R"(^\d{1,3}\. |\S [-–—] [\p{Lu}\d"“])");
  constexpr std::size_t kFewestEntries = 10;
  const std::vector<std::string_view> lines = lines_of(text);
  const auto is_entry = [](std::string_view line) {
    const bool may_be = line.front() <= '9' || line.find(" -") != std::string_view::npos || !is_ascii(line);
    return may_be && RE2::PartialMatch(line, entry);
  };
  std::unordered_set<std::string_view> entries;
  for (const std::string_view line : lines) {
    if (is_entry(line)) entries.insert(line);
  }
  if (entries.size() < kFewestEntries || 2 * entries.size() < lines.size()) return false;
  // Some transcribers put a dash in every line, but they do not capitalise words as titles do.
  std::size_t capitals = 0;
  std::size_t small = 0;
  for (std::size_t at = text.find(' '); at < text.size() - 1; at = text.find(' ', at + 1)) {
    capitals += text[at + 1] >= 'A' && text[at + 1] <= 'Z' ? 1 : 0;
    small += text[at + 1] >= 'a' && text[at + 1] <= 'z' ? 1 : 0;
  }
  return capitals > small;
}

Status judge(std::string_view text, std::string_view raw) {
  static const RE2 instrumental(
      R"((?i)\W*(?:this (?:song|track) is (?:an )?)?(?:instrumental|strumentale|연주곡)(?: track| song)?\W*)");
  static const RE2 placeholder(
      R"((?is)\W*(?:n/?a|nan|null|none|(?:no )?lyrics(?: are)?(?: not)? (?:found|available|unavailable)|no lyrics|not found|)"
      R"(lyrics for this song have yet to be.*|unfortunately,? we(?: are|'re) not (?:licensed|authorized) to.*)\W*)");
  static const RE2 mentions_instrumental("(?i)[is]n?s?trumental");
  constexpr std::size_t kLongestNotice = 250;
  bool has_words = false;
  for (std::size_t at = 0; at < text.size() && !has_words;) has_words = is_word_character(next_character(text, at));
  if (!has_words) return RE2::PartialMatch(raw, mentions_instrumental) ? Status::instrumental : Status::missing;
  // \W would match every letter outside ASCII.
  if (text.size() < kLongestNotice && (is_ascii(text) || Words(text).size() == 1)) {
    if (RE2::FullMatch(text, instrumental)) return Status::instrumental;
    if (RE2::FullMatch(text, placeholder)) return Status::missing;
  }
  return is_track_list(text) ? Status::not_a_song : Status::ok;
}

}  // namespace

std::string_view status_name(Status status) {
  constexpr std::array<std::string_view, 5> kNames{"ok", "instrumental", "missing", "not_a_song", "excluded"};
  return kNames.at(static_cast<std::size_t>(status));
}

Lyrics clean_lyrics(std::string_view raw, std::string_view title) {
  // Time stamps and tags can take several times the room of the words.
  constexpr std::size_t kLongestRaw = 10 * kLongestSong;
  if (raw.size() > kLongestRaw) return {.status = Status::not_a_song};
  const std::string plain = plain_text(raw);
  const std::string sung = without_boilerplate(plain, title);
  std::vector<TimedLine> lines = read_lines(sung);
  std::size_t length = 0;
  for (const TimedLine& line : lines) length += count_characters(line.text);
  if (length > kLongestSong) return {.status = Status::not_a_song};

  Lyrics lyrics{.had_boilerplate = sung.size() != plain.size()};
  write_out(find_stanzas(std::move(lines)), lyrics);
  lyrics.status = judge(lyrics.text, sung);
  return lyrics.status == Status::ok ? lyrics : Lyrics{.status = lyrics.status};
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  std::erase(lines, std::string_view());
  return lines;
}

std::vector<std::string_view> distinct_lines(std::string_view text) {
  std::vector<std::string_view> lines = lines_of(text);
  std::unordered_set<std::string_view> seen(2 * lines.size());
  std::erase_if(lines, [&](std::string_view line) { return !seen.insert(line).second; });
  return lines;
}

std::vector<std::string_view> stanzas_of(std::string_view text) {
  std::vector<std::string_view> stanzas;
  while (!text.empty()) {
    stanzas.push_back(text.substr(0, text.find("\n\n")));
    text.remove_prefix(std::min(text.size(), stanzas.back().size() + 2));
  }
  return stanzas;
}

std::vector<Line> describe_lines(const Lyrics& lyrics) {
  const auto stanzas = stanzas_of(lyrics.text);
  const auto labels = split(lyrics.sections, ';');
  const auto times = split(lyrics.times, ';');
  std::unordered_map<std::string_view, int> occurrences;
  for (const std::string_view stanza : stanzas) ++occurrences[stanza];
  std::vector<Line> lines;
  for (std::size_t s = 0; s < stanzas.size(); ++s) {
    const std::string_view label = s < labels.size() ? labels[s] : "";
    const bool in_chorus = lyrics.sections.empty() ? occurrences[stanzas[s]] > 1 : is_chorus_label(label);
    for (const std::string_view text : lines_of(stanzas[s])) {
      const auto time = lines.size() < times.size() ? parse_number<double>(times[lines.size()]) : std::nullopt;
      lines.push_back({.text = text, .stanza = s, .section = label, .in_chorus = in_chorus, .time = time});
    }
  }
  return lines;
}

}  // namespace vl
