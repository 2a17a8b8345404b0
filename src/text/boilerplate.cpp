#include "text/boilerplate.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "core/strings.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace vl {
namespace {

constexpr auto kNowhere = std::string::npos;
/// A list of translations and a description each fit in this many bytes.
constexpr std::size_t kHeadBytes = 1500;

bool is_gap(char byte) { return byte == ' ' || byte == '\n'; }

bool remove_ending(std::string& text, bool scraped) {
  static const RE2 embed(R"((?:\d+(?:\.\d+)?K?)?Embed(?:Share ?URL ?Copy ?Embed ?Copy)?\s*$)");
  const std::size_t from = text.size() - std::min<std::size_t>(text.size(), 64);
  std::string_view found;
  if (text.find("Embed", from) == kNowhere || !embed.Match(text, from, text.size(), RE2::UNANCHORED, &found, 1))
    return false;
  const auto start = static_cast<std::size_t>(found.data() - text.data());
  const bool could_be_sung = trim(found) == "Embed" && start > 0 && is_gap(text[start - 1]);
  if (could_be_sung && !scraped) return false;
  text.resize(start);
  return true;
}

bool remove_adverts(std::string& text) {
  static const RE2 tickets(R"(See [^\n]{1,80}? Live\n?Get tickets as low as \$[\d,]*)");
  static const RE2 notice(R"(\n?(?:\.\.\.\s*)?\*+ This Lyrics is NOT for Commercial use \*+\s*(?:\(\d+\))?)");
  if (text.find("Commercial use") != kNowhere) RE2::GlobalReplace(&text, notice, "");
  bool found = false;
  for (auto at = text.find("Get tickets as low as"); at != kNowhere; at = text.find("Get tickets as low as", at + 1)) {
    // The nearest "See " starts the advert; an earlier one on the same line is the singer's.
    std::string_view advert;
    const std::size_t start = text.rfind("See ", at);
    if (start != kNowhere && tickets.Match(text, start, text.size(), RE2::ANCHOR_START, &advert, 1)) {
      text.erase(start, advert.size());
      at = start;
      found = true;
    }
  }
  return found;
}

void remove_suggestions(std::string& text, bool scraped) {
  constexpr std::string_view kPhrase = "You might also like";
  for (auto at = text.find(kPhrase); at != kNowhere; at = text.find(kPhrase, at + 1)) {
    const char before = at > 0 ? text[at - 1] : '\n';
    const char after = at + kPhrase.size() < text.size() ? text[at + kPhrase.size()] : '\n';
    const bool glued =
        std::isalnum(static_cast<unsigned char>(before)) != 0 || after == '[' || (after >= 'A' && after <= 'Z');
    const bool sentence_goes_on = (after == ' ' || after == ',') && is_gap(before);
    if (glued || (scraped && !sentence_goes_on))
      text.replace(at, kPhrase.size(), before == '\n' || after == '\n' ? "" : "\n");
  }
}

/// Sites put the artist before the title and catalogues put the edition after it, so half of the words will do.
bool is_title(std::string_view heading, std::string_view title) {
  const Words heading_words(heading);
  const Words title_words(title);
  const auto shared = std::ranges::count_if(
      heading_words, [&](std::string_view word) { return std::ranges::count(title_words, word) > 0; });
  const bool in_title_case =
      heading_words.size() > 2 && std::ranges::none_of(split(heading, ' '), [](std::string_view word) {
        return !word.empty() && word[0] >= 'a' && word[0] <= 'z';
      });
  return in_title_case || (shared > 0 && 2 * static_cast<std::size_t>(shared) >= heading_words.size());
}

bool remove_heading(std::string& text, std::string_view title, bool scraped) {
  static const RE2 page_start(R"(\s*(?:\d[\d.,]*K? Contributors?|Translations(?:\n|\p{Lu}|\p{Lo})))");
  constexpr std::string_view kMark = " Lyrics";
  const std::string_view head = std::string_view(text).substr(0, kHeadBytes);
  const bool is_page = page_start.Match(head, 0, head.size(), RE2::ANCHOR_START, nullptr, 0);
  const std::string_view region = is_page ? head : head.substr(0, head.find('\n'));
  for (auto at = region.find(kMark); at != kNowhere; at = region.find(kMark, at + 1)) {
    const std::string_view rest = std::string_view(text).substr(at + kMark.size());
    const char after = rest.empty() ? '\n' : rest.front();
    if (after == ' ' || after == ')' || after == ']' || after == ',') continue;
    const bool glued = after == '[' || (after >= 'A' && after <= 'Z');
    if (is_page || scraped || glued || trim(rest).starts_with('[') || is_title(region.substr(0, at), title)) {
      text.erase(0, at + kMark.size());
      return true;
    }
  }
  return false;
}

void remove_description(std::string& text, bool after_heading) {
  static const RE2 cut_short(R"((?:…|\.\.\.)[\s\x{A0}]*Read More[ \x{A0}]*)");
  // A description too short to be cut is one paragraph of prose, glued to or just above the first section header.
  static const RE2 whole(R"(\s*[^\[\n]{100,}[.!?”"][\s\x{A0}]*\[)");
  const std::string_view head = std::string_view(text).substr(0, kHeadBytes);
  std::string_view found;
  if (head.find("Read More") != kNowhere && cut_short.Match(head, 0, head.size(), RE2::UNANCHORED, &found, 1)) {
    text.erase(0, found.data() + found.size() - head.data());
  } else if (after_heading && whole.Match(head, 0, head.size(), RE2::ANCHOR_START, &found, 1)) {
    text.erase(0, found.size() - 1);
  }
}

}  // namespace

std::string without_boilerplate(std::string text, std::string_view title) {
  const bool had_ending = remove_ending(text, false);
  const bool had_adverts = remove_adverts(text);
  const bool had_heading = remove_heading(text, title, had_ending || had_adverts);
  if (!had_ending && (had_adverts || had_heading)) remove_ending(text, true);
  remove_description(text, had_heading);
  remove_suggestions(text, had_ending || had_adverts || had_heading);
  return text;
}

}  // namespace vl
