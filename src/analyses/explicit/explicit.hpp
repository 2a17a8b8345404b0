#pragma once

#include <memory>

#include "analyses/analysis.hpp"

namespace vl {

/// How well explicit songs can be told from their lyrics, and a model that `screen` then uses.
[[nodiscard]] std::unique_ptr<Analysis> make_explicit();

}  // namespace vl
