#pragma once

#include <string>
#include <string_view>

namespace vl {

/// Decodes the character at `at` and steps past it. Ill-formed bytes give U+FFFD.
char32_t next_wide_character(std::string_view text, std::size_t& at);

inline char32_t next_character(std::string_view text, std::size_t& at) {
  const auto byte = static_cast<unsigned char>(text[at]);
  if (byte >= 0x80) return next_wide_character(text, at);
  ++at;
  return byte;
}

void append_character(std::string& text, char32_t character);
[[nodiscard]] std::size_t count_characters(std::string_view text);
[[nodiscard]] bool is_space(char32_t character);
/// Columns taken on a terminal.
[[nodiscard]] std::size_t display_width(char32_t character);
[[nodiscard]] bool is_ascii(std::string_view text);

/// Normal forms C and D.
[[nodiscard]] std::string composed(std::string_view text);
[[nodiscard]] std::string decomposed(std::string_view text);
[[nodiscard]] std::string lower_case(std::string_view text);

/// Runs of white space become one space, and the ends are trimmed.
[[nodiscard]] std::string collapse_spaces(std::string_view text);

/// A form for comparing names, without regard to case, spacing or composition.
[[nodiscard]] std::string folded(std::string_view text);

/// The offset of the first byte that is not well-formed UTF-8, or npos.
[[nodiscard]] std::size_t find_invalid_utf8(std::string_view bytes);

/// Converts from the named encoding. Throws InputError for an unknown name, or bytes that do not fit it.
[[nodiscard]] std::string to_utf8(std::string_view bytes, const std::string& encoding);

}  // namespace vl
