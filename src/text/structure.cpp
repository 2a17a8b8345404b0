#include "text/structure.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/strings.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

/// Larger repeat marks are written out this many times, and a song grows by at most this many bytes.
constexpr int kMostRepeats = 16;
constexpr std::size_t kMostGrowth = 50000;

const std::string kChorus = R"(chorus|refrain|hook|ritornello|rit|estribillo|coro|refrão|후렴)";
const std::string kSection =
    R"((?:(?:pre|post)[- ]?)?(?:)" + kChorus +
    R"()|verse|bridge|intro|outro|interlude|instrumental|strofa|ponte|verso|puente|couplet|strophe)";

/// Removes a closing (x2), [2x] or x2 from `line`, and returns its number.
int take_repeats(std::string& line) {
  static const RE2 mark(
      R"((?i)\s*(?:[(\[{]\s*(?:repeat )?(?:[x×]\s?(\d{1,2})|(\d{1,2})\s?(?:[x×]|times))\s*[)\]}]|(?:^|\s)[x×](\d{1,2}))$)");
  const std::size_t from = line.size() - std::min<std::size_t>(line.size(), 24);
  if (line.find_first_of("123456789", from) == std::string::npos) return 1;
  std::string_view groups[4];
  if (!mark.Match(line, 0, line.size(), RE2::UNANCHORED, groups, 4)) return 1;
  int repeats = 0;
  for (const std::string_view group : std::span(groups).subspan(1)) repeats += parse_number<int>(group).value_or(0);
  line.resize(line.size() - groups[0].size());
  return std::clamp(repeats, 1, kMostRepeats);
}

bool is_bracketed(std::string_view line) {
  if (line.ends_with(':')) line.remove_suffix(1);
  return line.starts_with('[') && line.ends_with(']') && line.find('[', 1) == std::string_view::npos;
}

/// The label of a header such as [Verse 1: Name], (Chorus) or CHORUS:, or nothing for a sung line.
std::optional<std::string> header_label(const std::string& line, bool at_stanza_start) {
  static const RE2 plain(R"((?i)[(\[{<*\- ]*((?:repeat )?(?:\d(?:st|nd|rd|th) )?(?:)" + kSection +
                         R"()(?: ?#?(?:\d+|one|two|three|four|[iv]{1,3}))?(?: ?[x×] ?\d| \d ?x)?)\.?:?[)\]}>*\- ]*:?)");
  static const RE2 credited(R"((?i)[({]((?:)" + kSection + R"()(?: ?\d+)?\s*[:-].*)[)}])");
  static const RE2 names_section(R"((?i)\b(?:)" + kSection +
                                 R"(|solo|break|skit|spoken|repeat|produced by|lyrics (?:from|at))\b|:\]|\]:)");
  static const RE2 personal(R"(\b(?:I|[Yy]ou|[Ww]e)(?:['’]\w+)? [a-z]| (?:me|my|you|your)\b)");
  static const RE2 names(R"(\[(?:(?:[\p{Lu}\p{Lo}\d][^\s?!]*|and|with|&) ?)+\])");
  if (is_bracketed(line)) {
    // Brackets also hold backing vocals, which speak in the first or second person and are not in title case.
    const bool is_sung = at_stanza_start ? RE2::PartialMatch(line, personal) : !RE2::FullMatch(line, names);
    if (is_sung && !RE2::PartialMatch(line, names_section)) return std::nullopt;
    return std::string(trim(std::string_view(line).substr(1, line.rfind(']') - 1)));
  }
  std::string label;
  const bool is_header = (line.size() < 32 && RE2::FullMatch(line, plain, &label)) ||
                         ((line.starts_with('(') || line.starts_with('{')) && RE2::FullMatch(line, credited, &label));
  return is_header ? std::optional(label) : std::nullopt;
}

/// "Repeat Chorus" and "Chorus: Name" both give "chorus".
std::string section_name(std::string_view label) {
  const std::string name = folded(label.substr(0, label.find(':')));
  return name.starts_with("repeat ") ? name.substr(7) : name;
}

class StanzaBuilder {
 public:
  void add_line(TimedLine line, int repeats) {
    for (int i = 1; i < repeats && afford(line.text.size()); ++i) current_.lines.push_back(line);
    current_.lines.push_back(std::move(line));
  }

  void add_header(std::string label, int repeats) {
    close();
    repeats_ = std::max(repeats, take_repeats(label));
    current_.label = std::move(label);
  }

  /// A mark on a line of its own follows its stanza or, with none open, precedes it.
  void add_repeat_mark(int repeats) {
    repeats_ = repeats;
    if (!current_.lines.empty()) close();
  }

  void add_gap() {
    // Some sites leave an empty line between a header and its stanza, so only a known chorus ends here.
    if (!current_.lines.empty() || choruses_.contains(section_name(current_.label))) close();
  }

  [[nodiscard]] bool at_stanza_start() const { return current_.lines.empty(); }

  std::vector<Stanza> finish() {
    close();
    return std::move(stanzas_);
  }

 private:
  bool afford(std::size_t bytes) { return (growth_ += bytes + 1) <= kMostGrowth; }

  void copy_stanza(std::size_t index) {
    if (std::ranges::all_of(stanzas_[index].lines, [&](const TimedLine& line) { return afford(line.text.size()); })) {
      stanzas_.push_back(Stanza(stanzas_[index]));
    }
  }

  void close() {
    Stanza stanza = std::exchange(current_, {});
    const int repeats = std::exchange(repeats_, 1);
    const std::string name = section_name(stanza.label);
    if (!stanza.lines.empty()) {
      const std::size_t index = stanzas_.size();
      if (is_chorus_label(name)) choruses_[name] = index;
      stanzas_.push_back(std::move(stanza));
      for (int i = 1; i < repeats; ++i) copy_stanza(index);
    } else if (const auto earlier = choruses_.find(name); earlier != choruses_.end()) {
      for (int i = 0; i < repeats; ++i) copy_stanza(earlier->second);
    }
  }

  std::vector<Stanza> stanzas_;
  Stanza current_;
  int repeats_ = 1;
  std::size_t growth_ = 0;
  std::map<std::string, std::size_t> choruses_;
};

/// Completes a header that lacks its closing bracket, and returns how many of the following lines belonged to it.
std::size_t join_header(std::string& header, std::span<const TimedLine> following) {
  constexpr std::size_t kLongestHeader = 120;
  std::string joined = header;
  for (std::size_t i = 0; i < following.size() && joined.size() < kLongestHeader; ++i) {
    joined += " " + following[i].text;
    if (following[i].text.find_first_of("[]") == std::string::npos) continue;
    if (!is_bracketed(joined)) break;
    header = joined;
    return i + 1;
  }
  header += ']';
  return 0;
}

/// Rejoins a header that a link split over lines, and parts one from the line that it is glued to.
std::vector<TimedLine> with_whole_headers(std::vector<TimedLine> lines) {
  static const RE2 opens(R"((?i)\[(?:)" + kSection + R"()\b[^\]]*)");
  static const RE2 glued(R"((?i)(\[(?:)" + kSection + R"()(?: ?\d+)?(?::[^\]]*)?\]):? ?([^\[(:x ].*))");
  std::vector<TimedLine> result;
  result.reserve(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    TimedLine line = std::move(lines[i]);
    if (line.text.starts_with('[') && !line.text.ends_with(']')) {
      std::string header;
      std::string rest;
      if (RE2::FullMatch(line.text, glued, &header, &rest)) {
        result.push_back({.text = header});
        line.text = rest;
      } else if (RE2::FullMatch(line.text, opens)) {
        i += join_header(line.text, std::span(lines).subspan(i + 1));
      }
    }
    result.push_back(std::move(line));
  }
  return result;
}

}  // namespace

bool is_chorus_label(std::string_view label) {
  static const RE2 chorus("(?i)^(?:repeat )?(?:" + kChorus + R"()(?:$|[^\pL]))");
  return !label.empty() && RE2::PartialMatch(label, chorus);
}

std::vector<Stanza> find_stanzas(std::vector<TimedLine> lines) {
  StanzaBuilder builder;
  for (TimedLine& line : with_whole_headers(std::move(lines))) {
    if (line.text.empty()) {
      builder.add_gap();
      continue;
    }
    const int repeats = take_repeats(line.text);
    if (auto label = header_label(line.text, builder.at_stanza_start())) {
      builder.add_header(std::move(*label), repeats);
    } else if (line.text.empty()) {
      builder.add_repeat_mark(repeats);
    } else if (line.text != "[?]") {
      builder.add_line(std::move(line), repeats);
    }
  }
  return builder.finish();
}

}  // namespace vl
