#pragma once

#include <cstdint>
#include <string_view>

namespace vl {

/// A set of the languages that have a stop list.
using LanguageSet = std::uint32_t;

/// Empty for a language without a list.
[[nodiscard]] LanguageSet language_set(std::string_view code);

/// The languages in which this lower-case word is a function word.
[[nodiscard]] LanguageSet stop_languages(std::string_view word);

/// A sung syllable without meaning, such as oh, ooh, la, nanana or yeah.
[[nodiscard]] bool is_vocable(std::string_view word);

}  // namespace vl
