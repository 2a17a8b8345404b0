#include "text/unicode.hpp"

#include <fmt/format.h>
#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

/// Negative for ill-formed bytes.
UChar32 decode(std::string_view text, std::size_t& at) {
  UChar32 character = 0;
  U8_NEXT(text.data(), at, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro.
  return character;
}

std::string normal_form(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  icu::StringByteSink sink(&result, static_cast<std::int32_t>(text.size()));
  form(status)->normalizeUTF8(0, text, sink, nullptr, status);
  return result;
}

}  // namespace

char32_t next_wide_character(std::string_view text, std::size_t& at) {
  const UChar32 character = decode(text, at);
  return character < 0 ? U'\uFFFD' : character;
}

void append_character(std::string& text, char32_t character) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, character);
  text.append(bytes.data(), length);
}

std::size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); });
}

bool is_space(char32_t character) {
  if (character < 0x80) return character == ' ' || (character >= '\t' && character <= '\r');
  return u_isUWhiteSpace(static_cast<UChar32>(character)) != 0;
}

std::size_t display_width(char32_t character) {
  if (character < 0x300) return 1;
  const auto code = static_cast<UChar32>(character);
  if (u_charType(code) == U_NON_SPACING_MARK) return 0;
  const int width = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

bool is_ascii(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= byte;
  return bits < 0x80;
}

std::string composed(std::string_view text) { return normal_form(icu::Normalizer2::getNFCInstance, text); }

std::string decomposed(std::string_view text) { return normal_form(icu::Normalizer2::getNFDInstance, text); }

std::string lower_case(std::string_view text) {
  if (is_ascii(text)) return ascii_lower(text);
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  icu::StringByteSink sink(&result, static_cast<std::int32_t>(text.size()));
  icu::CaseMap::utf8ToLower("", 0, text, sink, nullptr, status);
  return result;
}

std::string collapse_spaces(std::string_view text) {
  // Most lines need nothing done, and this test vectorises.
  int odd = 0;
  for (const char byte : text) odd |= static_cast<signed char>(byte) < ' ' ? 1 : 0;
  for (std::size_t i = 1; i < text.size(); ++i)
    odd |= static_cast<int>(text[i] == ' ') & static_cast<int>(text[i - 1] == ' ');
  if (odd == 0) return std::string(trim(text));

  std::string result(text.size(), ' ');
  std::size_t size = 0;
  bool gap = false;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t start = at;
    if (is_space(next_character(text, at))) {
      gap = size > 0;
      continue;
    }
    size += std::exchange(gap, false) ? 1 : 0;
    while (start < at) result[size++] = text[start++];
  }
  result.resize(size);
  return result;
}

std::string folded(std::string_view text) { return lower_case(composed(collapse_spaces(text))); }

std::size_t find_invalid_utf8(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size();) {
    const std::size_t start = at;
    if (decode(bytes, at) < 0) return start;
  }
  return std::string_view::npos;
}

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  if (U_FAILURE(status) != 0) {
    throw InputError(fmt::format("there is no encoding named \"{}\"", encoding),
                     "Give a name such as windows-1252, utf-16 or euc-kr.");
  }
  if (bytes.size() > std::numeric_limits<std::int32_t>::max() / 4) {
    throw InputError("--encoding converts files of at most 512 MB", "Save the file as UTF-8, or split it.");
  }
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  const icu::UnicodeString wide(bytes.data(), static_cast<std::int32_t>(bytes.size()), converter.getAlias(), status);
  if (U_FAILURE(status) != 0) {
    throw InputError(fmt::format("the text is not valid {}", encoding), "Name its encoding with --encoding.");
  }
  std::string text;
  wide.toUTF8String(text);
  return text;
}

}  // namespace vl
