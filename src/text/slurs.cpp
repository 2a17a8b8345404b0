#include "text/slurs.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace vl {

std::string mask_slurs(std::string text) {
  static const RE2 slur(
      R"((?i)\b(?:nig+(?:a|ah|er|uh|let)[sz]?|fag(?:got)?s?|dykes?|trann(?:y|ies)|chinks?|gooks?|spics?|wetbacks?|kikes?|)"
      R"(coons?|pakis?|retard(?:s|ed)?|bitch(?:es|ez)?|hoes?|sluts?|whores?|cunts?)\b)");
  std::string_view found;
  for (std::size_t at = 0; slur.Match(text, at, text.size(), RE2::UNANCHORED, &found, 1);) {
    const std::size_t start = found.data() - text.data();
    at = start + found.size();
    std::fill_n(&text[start + 1], found.size() - 1, '*');
  }
  return text;
}

}  // namespace vl
