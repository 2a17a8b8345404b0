#include "text/timed_lyrics.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "core/strings.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

/// No song repeats a line so often, and the limit keeps the result in proportion to the file.
constexpr std::size_t kMostStamps = 64;

std::vector<double> take_stamps(std::string_view& line) {
  static const RE2 stamp(R"(\[(\d{1,3}):(\d{1,2})(?:[.:,](\d{1,3}))?\])");
  std::vector<double> times;
  int minutes = 0;
  int seconds = 0;
  std::string fraction;
  while (times.size() < kMostStamps && RE2::Consume(&line, stamp, &minutes, &seconds, &fraction)) {
    times.push_back(60 * minutes + seconds + parse_number<double>("0." + fraction + "0").value_or(0));
  }
  return times;
}

std::string sung_text(std::string_view line) {
  static const RE2 word_stamp(R"([\[<]\d{1,3}:\d{1,2}(?:[.:,]\d{1,3})?[\]>])");
  static const RE2 singer(R"(^\s*(?:[MFD]|v\d):\s*)");
  // Chinese files put credits on timed lines.
  static const RE2 credit(R"(^\s*(?:演唱|歌手|作词|作詞|作曲|编曲|編曲|制作人|词|詞|曲)\s*[:：].*)");
  std::string text(line);
  RE2::GlobalReplace(&text, word_stamp, "");
  RE2::Replace(&text, singer, "");
  RE2::Replace(&text, credit, "");
  return collapse_spaces(text);
}

}  // namespace

std::optional<TimedLyrics> parse_lrc(std::string_view text) {
  static const RE2 any_stamp(R"(\[\d{1,3}:\d)");
  static const RE2 tag(R"(\[([A-Za-z#]+):(.*)\])");
  if (text.find(':') == std::string_view::npos || !RE2::PartialMatch(text, any_stamp)) return std::nullopt;
  TimedLyrics lyrics;
  int balance = 0;
  double latest = 0;
  for (std::string_view line : split(text, '\n')) {
    line = trim(line);
    std::string key;
    std::string value;
    if (const std::vector<double> times = take_stamps(line); !times.empty()) {
      ++balance;
      const std::string sung = sung_text(line);
      for (const double time : times) lyrics.lines.push_back({.text = sung, .time = time});
      latest = times.front();
    } else if (RE2::FullMatch(line, tag, &key, &value)) {
      lyrics.tags[ascii_lower(key)] = trim(value);
    } else if (!line.empty()) {
      --balance;
      lyrics.lines.push_back({.text = std::string(line), .time = latest});
    }
  }
  if (balance <= 0) return std::nullopt;

  const auto offset = lyrics.tags.find("offset");
  const double sooner =
      offset == lyrics.tags.end() ? 0 : parse_number<int>(replace_all(offset->second, "+", "")).value_or(0) / 1000.0;
  for (TimedLine& line : lyrics.lines) line.time = std::max(0.0, line.time.value_or(0) - sooner);
  std::ranges::stable_sort(lyrics.lines, {}, &TimedLine::time);
  return lyrics;
}

}  // namespace vl
