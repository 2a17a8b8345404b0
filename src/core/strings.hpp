#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vl {

/// Without ASCII white space at either end.
[[nodiscard]] std::string_view trim(std::string_view text);
/// Empty parts are kept, so n separators give n + 1 parts.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
/// The items of values such as "a, b", in order and without empty ones.
[[nodiscard]] std::vector<std::string> comma_list(std::span<const std::string> values);
[[nodiscard]] std::string ascii_lower(std::string_view text);
[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);

/// The number that the whole of `text` spells, if it does.
template <class T>
[[nodiscard]] std::optional<T> parse_number(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// true, yes and 1 and their opposites, in any case.
[[nodiscard]] std::optional<bool> parse_flag(std::string_view text);

/// "7,988"
[[nodiscard]] std::string with_commas(std::size_t number);
/// "1 song", "7,988 songs". Without a `plural`, it adds an s.
[[nodiscard]] std::string counted(std::size_t number, std::string_view noun, std::string_view plural = "");

/// "Did you mean X? " when one of `known` is a likely correction of `name`, else an empty string.
[[nodiscard]] std::string suggestion(std::string_view name, std::span<const std::string> known,
                                     std::string_view prefix = "");

}  // namespace vl
