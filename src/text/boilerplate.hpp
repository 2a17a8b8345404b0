#pragma once

#include <string>
#include <string_view>

namespace vl {

/// Removes what lyrics sites glue to a text: page headers, descriptions, adverts and the closing "Embed".
/// Words that a singer could have sung are removed only when the rest of the text shows that it was scraped.
[[nodiscard]] std::string without_boilerplate(std::string text, std::string_view title);

}  // namespace vl
