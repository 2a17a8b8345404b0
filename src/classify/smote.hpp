#pragma once

#include "classify/sparse.hpp"
#include "core/random.hpp"

namespace vl {

/// Evens the classes out with points between each of the smaller one's and its five nearest. Both must be present.
[[nodiscard]] Examples with_smote(Examples examples, Random random);

}  // namespace vl
