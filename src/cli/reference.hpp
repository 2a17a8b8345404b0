#pragma once

#include <string>

#include "core/fields.hpp"

namespace vl {

/// The text of docs/reference.md.
[[nodiscard]] std::string reference();

/// A field's help with its bounds, its default and the paper's value.
[[nodiscard]] std::string full_help(const Field& field);

}  // namespace vl
