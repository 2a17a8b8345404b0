#pragma once

#include <memory>

#include "analyses/analysis.hpp"

namespace vl {

/// Whether songs grow more alike over the years.
[[nodiscard]] std::unique_ptr<Analysis> make_drift();

}  // namespace vl
