#include "text/markup.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "core/strings.hpp"
#include "text/embedded.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

constexpr std::size_t kLongestEntity = 32;

bool append_entity(std::string& text, std::string_view name) {
  if (name.starts_with('#')) {
    const bool hex = name.starts_with("#x") || name.starts_with("#X");
    name.remove_prefix(hex ? 2 : 1);
    std::uint32_t code = 0;
    const char* end = std::from_chars(name.data(), name.data() + name.size(), code, hex ? 16 : 10).ptr;
    const bool valid =
        end == name.data() + name.size() && code > 0 && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    if (valid) append_character(text, code);
    return valid;
  }
  const auto codes = look_up(embedded::entities, name);
  if (!codes) return false;
  for (const auto code : split(*codes, '\t')) append_character(text, parse_number<std::uint32_t>(code).value_or(' '));
  return true;
}

bool is_invisible(char32_t c) {
  return (c < ' ' && c != '\t') || (c >= 0x7F && c <= 0x9F) || c == 0xAD || c == 0x200B || c == 0x200E || c == 0x200F ||
         c == 0x2060 || c == 0xFEFF;
}

std::string with_plain_breaks(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return (c >= ' ' && c < 0x7F) || c == '\n'; })) return std::string(text);
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const char32_t c = next_character(text, at);
    if (c == '\r' && text.substr(at, 2).find('\n') != std::string_view::npos && (text[at] == '\r' || text[at] == '\n'))
      continue;
    if ((c >= '\n' && c <= '\r') || c == 0x85 || c == 0x2028 || c == 0x2029) {
      result += '\n';
    } else if (!is_invisible(c)) {
      result.append(text, start, at - start);
    }
  }
  return result;
}

}  // namespace

std::string decode_entities(std::string_view text) {
  std::string result;
  for (auto at = text.find('&'); at != std::string_view::npos; at = text.find('&')) {
    result += text.substr(0, at);
    text.remove_prefix(at + 1);
    // Pages that were escaped twice have &amp;quot;.
    const std::size_t name = text.starts_with("amp;") && text.substr(4, 6).find(';') != std::string_view::npos ? 4 : 0;
    const std::size_t end = text.substr(0, kLongestEntity).find(';', name);
    if (end != std::string_view::npos && append_entity(result, text.substr(name, end - name))) {
      text.remove_prefix(end + 1);
    } else {
      result += '&';
      text.remove_prefix(name);
    }
  }
  result += text;
  return result;
}

std::string plain_text(std::string_view raw) {
  std::string text = decode_entities(raw);
  if (text.find('<') != std::string::npos) {
    static const RE2 line_break(R"((?i)</?br\s*/?>[ \r]*\n?)");
    static const RE2 paragraph(R"((?i)</(?:p|div)>)");
    static const RE2 tag(R"((?i)</?(?:i|b|u|em|strong|p|div|span|a|font)(?:\s+[\w-]+=[^<>]*)?>)");
    RE2::GlobalReplace(&text, line_break, "\n");
    RE2::GlobalReplace(&text, paragraph, "\n\n");
    RE2::GlobalReplace(&text, tag, "");
  }
  if (text.find("\\n") != std::string::npos) text = replace_all(replace_all(text, "\\r\\n", "\n"), "\\n", "\n");
  text = with_plain_breaks(text);
  // Among real line breaks, a bar is a character.
  if (text.find('|') != std::string::npos && std::ranges::count(text, '|') > std::ranges::count(trim(text), '\n')) {
    std::ranges::replace(text, '|', '\n');
  }
  return is_ascii(text) ? text : composed(text);
}

}  // namespace vl
