#pragma once

#include <string>

namespace vl {

/// Replaces all but the first letter of each common English slur with asterisks. Lyrics are full of them, and they
/// make key words, but a figure may be shown to anyone.
[[nodiscard]] std::string mask_slurs(std::string text);

}  // namespace vl
