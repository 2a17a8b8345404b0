#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// How a word of the lexicon can be written: plainly, stretched, or with letters masked.
namespace vl {

/// A word as it stands in a song, in lower case, with any masks and stand-ins for letters understood.
struct Spelling {
  explicit Spelling(std::string_view token);

  /// A mask is '*'.
  std::u32string letters;
  std::uint64_t letter_bits = 0;
  std::size_t masks = 0;
  std::size_t longest_run = 0;
  /// Its masks are dashes, which also part words and mark stammers.
  bool has_weak_masks = false;
};

/// A word of the lexicon. A * at either end stands for any letters.
class WordPattern {
 public:
  explicit WordPattern(std::string_view pattern);

  enum class Fit : std::uint8_t { none, loose, sure };
  /// A loose fit, such as a doubled letter or a dash for a letter, may be another word: rapping is not raping.
  [[nodiscard]] Fit fit(const Spelling& spelling) const;

 private:
  struct Leeway {
    bool stretches = false;
    bool has_short_masks = false;
  };
  [[nodiscard]] bool matches(std::u32string_view letters, Leeway leeway) const;
  [[nodiscard]] bool matches_from(std::size_t next, std::u32string_view letters, Leeway leeway, int shown_needed) const;

  std::u32string core_;
  std::uint64_t letter_bits_ = 0;
  bool open_start_;
  bool open_end_;
};

}  // namespace vl
