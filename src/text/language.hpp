#pragma once

#include <string>
#include <string_view>

#include "text/words.hpp"

namespace vl {

/// The ISO 639-1 code of the language that most of a song is in, or an empty string when it cannot be told.
[[nodiscard]] std::string detect_language(std::string_view text, const Words& words);

/// "English", "eng" and "en-GB" all give "en". Anything unknown comes back in lower case.
[[nodiscard]] std::string language_code(std::string_view spelling);

/// The English name, or the code itself when it is unknown.
[[nodiscard]] std::string language_name(const std::string& code);

}  // namespace vl
