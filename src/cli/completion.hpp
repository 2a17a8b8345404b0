#pragma once

#include <span>
#include <string>

#include "app/commands.hpp"

namespace vl {

/// A script that completes commands, options and their choices. Throws InputError for an unknown shell.
[[nodiscard]] std::string completion(std::span<const Command> commands, const std::string& shell);

}  // namespace vl
