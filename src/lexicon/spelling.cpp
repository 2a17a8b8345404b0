#include "lexicon/spelling.hpp"

#include <algorithm>

#include "text/unicode.hpp"
#include "text/words.hpp"

namespace vl {
namespace {

constexpr char32_t kMask = '*';
constexpr std::u32string_view kStandIns = U"$5013@4";
constexpr std::u32string_view kStoodFor = U"ssoieaa";
constexpr std::u32string_view kWeakMasks = U"-–—";
/// Longer runs say nothing more, and would slow the search.
constexpr std::size_t kLongestRun = 3;
constexpr std::size_t kLongestMasked = 24;

std::uint64_t bit_of(char32_t letter) { return std::uint64_t{1} << (letter % 64); }

}  // namespace

Spelling::Spelling(std::string_view token) {
  const std::string lower = lower_case(token);
  const bool has_letter = std::ranges::any_of(lower, [](unsigned char byte) { return byte >= 'a'; });
  std::size_t run = 0;
  for (std::size_t at = 0; at < lower.size();) {
    char32_t letter = next_character(lower, at);
    // Within a word, @ stands for any vowel.
    if (const std::size_t found = kStandIns.find(letter);
        found != std::u32string_view::npos && (letter != '@' || at == 1))
      letter = has_letter || lower.starts_with('@') ? kStoodFor[found] : letter;
    if (letter == '\'' || letter == U'’') continue;
    if (!is_word_character(letter)) {
      has_weak_masks = has_weak_masks || kWeakMasks.find(letter) != std::u32string_view::npos;
      letter = kMask;
      ++masks;
    } else {
      run = letters.ends_with(letter) ? run + 1 : 1;
      longest_run = std::max(longest_run, run);
      letter_bits |= bit_of(letter);
    }
    if (letter == kMask || run <= kLongestRun) letters += letter;
  }
}

WordPattern::WordPattern(std::string_view pattern)
    : open_start_(pattern.starts_with('*')), open_end_(pattern.ends_with('*')) {
  for (std::size_t at = 0; at < pattern.size();) {
    const char32_t letter = next_character(pattern, at);
    if (letter == '*') continue;
    core_ += letter;
    letter_bits_ |= bit_of(letter);
  }
}

bool WordPattern::matches_from(std::size_t next, std::u32string_view letters, Leeway leeway, int shown_needed) const {
  if (next == core_.size()) return shown_needed <= 0 && (open_end_ || letters.empty());
  if (letters.empty()) return false;
  if (letters[0] == kMask) {
    const bool may_hide_more = leeway.has_short_masks && letters.size() > 1 && letters[1] != kMask;
    return matches_from(next + 1, letters.substr(1), leeway, shown_needed) ||
           (may_hide_more && next + 2 < core_.size() && matches_from(next + 1, letters, leeway, shown_needed));
  }
  if (letters[0] != core_[next]) return false;
  if (matches_from(next + 1, letters.substr(1), leeway, shown_needed - 1)) return true;
  return leeway.stretches && letters.size() > 1 && letters[1] == letters[0] &&
         matches_from(next, letters.substr(1), leeway, shown_needed);
}

bool WordPattern::matches(std::u32string_view letters, Leeway leeway) const {
  for (std::size_t start = 0; start < (open_start_ ? letters.size() : 1); ++start) {
    // One letter tells the word only if it is the first.
    int shown_needed = start == 0 && !leeway.has_short_masks ? 1 : 2;
    if (letters.starts_with(kMask)) shown_needed = letters.starts_with(U"**") ? 2 : 3;
    if (matches_from(0, letters.substr(start), leeway, shown_needed)) return true;
  }
  return false;
}

WordPattern::Fit WordPattern::fit(const Spelling& spelling) const {
  if (spelling.masks == 0) {
    if ((letter_bits_ & ~spelling.letter_bits) != 0) return Fit::none;
    if (matches(spelling.letters, {})) return Fit::sure;
    if (!matches(spelling.letters, {.stretches = true})) return Fit::none;
    return spelling.longest_run >= kLongestRun ? Fit::sure : Fit::loose;
  }
  if (spelling.letters.size() > kLongestMasked) return Fit::none;
  if (spelling.has_weak_masks) {
    // Only a whole word can fit, or else pairs of words would.
    const bool is_whole =
        spelling.letters.size() <= core_.size() + (open_end_ ? 4 : 0) && matches_from(0, spelling.letters, {}, 1);
    return is_whole && core_.size() >= 4 ? Fit::loose : Fit::none;
  }
  if (matches(spelling.letters, {})) return Fit::sure;
  return !spelling.letters.starts_with(kMask) && matches(spelling.letters, {.has_short_masks = true}) ? Fit::loose
                                                                                                      : Fit::none;
}

}  // namespace vl
