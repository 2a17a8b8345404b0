#pragma once

#include <memory>

#include "analyses/analysis.hpp"

namespace vl {

/// Which sets of words lean male or female in word vectors trained on the songs.
[[nodiscard]] std::unique_ptr<Analysis> make_bias();

}  // namespace vl
