#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace vl {

enum class TextUnit : std::uint8_t { grapheme, word };

/// Cuts `text` at Unicode's boundaries. Words in Chinese, Japanese and Thai are found by ICU's dictionaries.
[[nodiscard]] std::vector<std::string_view> cut_at(TextUnit unit, std::string_view text);

}  // namespace vl
