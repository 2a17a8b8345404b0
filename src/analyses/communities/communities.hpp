#pragma once

#include <memory>

#include "analyses/analysis.hpp"

namespace vl {

/// Which songs mean alike, and which lie between the groups that they form?
[[nodiscard]] std::unique_ptr<Analysis> make_communities();

}  // namespace vl
