#pragma once

#include <memory>

#include "analyses/analysis.hpp"

namespace vl {

/// What is in the corpus?
[[nodiscard]] std::unique_ptr<Analysis> make_overview();

}  // namespace vl
