#include "app/enrich/track.hpp"

#include <re2/re2.h>

#include <cmath>

#include "core/strings.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace vl {
namespace {

constexpr double kSecondsApart = 2.5;

/// Without case, punctuation or Latin accents. A name of punctuation alone stays as it is.
std::string comparable(const std::string& name) {
  static const RE2 passing(R"([\x{0300}-\x{036F}'’])");
  std::string plain = replace_all(decomposed(name), "&", " and ");
  RE2::GlobalReplace(&plain, passing, "");
  std::string key;
  for (const std::string_view word : Words(plain)) key += word;
  return key.empty() ? folded(name) : key;
}

std::string comparable_artist(const std::string& name) {
  return comparable(ascii_lower(name).starts_with("the ") ? name.substr(4) : name);
}

}  // namespace

std::optional<double> parse_duration(std::string_view cell) {
  constexpr double kLongestSeconds = 3600;
  double seconds = 0;
  const auto parts = split(trim(cell), ':');
  for (const std::string_view part : parts) seconds = 60 * seconds + parse_number<double>(part).value_or(NAN);
  // Spreadsheets take 3:45 for hours and minutes, and save it as 03:45:00.
  if (seconds > kLongestSeconds) seconds /= parts.size() == 3 ? 60 : 1000;
  return seconds >= 20 && seconds <= kLongestSeconds ? std::optional(seconds) : std::nullopt;
}

std::string lead_artist(const std::string& credit) {
  static const RE2 guests(R"((?i)(?:\s*[;,]| \(?(?:feat\.?|ft\.?|featuring|with|x|&) ).*)");
  std::string lead = credit;
  RE2::Replace(&lead, guests, "");
  return lead.empty() ? credit : lead;
}

std::string bare_title(std::string title) {
  static const RE2 extras(
      R"((?i) [(\[](?:feat\.?|ft\.?|featuring|with) [^)\]]*[)\]]| (?:feat|ft)\. [^(\[-]*| (?:- |[(\[])(?:\d{4} )?remaster(?:ed)?(?: \d{4})?(?: version)?[)\]]?)");
  RE2::GlobalReplace(&title, extras, "");
  return title;
}

bool same_recording(const Track& wanted, const Track& found) {
  if (wanted.seconds && (!found.seconds || std::abs(*wanted.seconds - *found.seconds) > kSecondsApart)) return false;
  return comparable(bare_title(wanted.title)) == comparable(bare_title(found.title)) &&
         (comparable_artist(wanted.artist) == comparable_artist(found.artist) ||
          comparable_artist(lead_artist(wanted.artist)) == comparable_artist(lead_artist(found.artist)));
}

}  // namespace vl
