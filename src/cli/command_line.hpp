#pragma once

#include <string>
#include <vector>

namespace vl {

/// Runs one command, and returns its exit status: 0 done, 2 bad input or usage, 1 anything else.
[[nodiscard]] int run_command_line(std::vector<std::string> words);

}  // namespace vl
