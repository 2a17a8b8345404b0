#pragma once

#include <string>

#include "app/commands.hpp"

namespace vl {

/// The text of docs/reference.md.
[[nodiscard]] std::string reference(std::span<const Command> commands);

}  // namespace vl
