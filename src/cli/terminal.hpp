#pragma once

#include <string_view>

#include "core/context.hpp"

namespace vl {

/// Sends warnings to standard error and, if that is a terminal, progress too.
[[nodiscard]] Context terminal_context();

/// Both first wipe any line of progress.
void print_result(std::string_view text);
void print_problem(std::string_view text);

}  // namespace vl
