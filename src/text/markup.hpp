#pragma once

#include <string>
#include <string_view>

namespace vl {

/// Undoes the ways in which files encode lyrics: HTML entities and tags, and line breaks typed as \n, | or <br>.
/// The result is in normal form C, with "\n" between lines and no control or zero-width characters.
[[nodiscard]] std::string plain_text(std::string_view raw);

[[nodiscard]] std::string decode_entities(std::string_view text);

}  // namespace vl
