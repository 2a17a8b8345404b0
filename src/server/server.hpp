#pragma once

#include "app/commands.hpp"

namespace vl {

/// `serve`, the web app.
[[nodiscard]] Command serve_command();

}  // namespace vl
