#pragma once

#include "linalg/byte_product.hpp"
#include "pairs/similarity.hpp"

namespace vl {

/// The finest step to which all these vectors, at unit length, can be rounded for either 8-bit kernel.
[[nodiscard]] float common_step(const NestedVectors& all);

/// For texts of one vector each. Of two songs' many cosines only three count, so all are found roughly, in 8 bits, and
/// only those that could be among the three are found exactly.
[[nodiscard]] std::unique_ptr<Similarity::Columns> shortlisting_columns(const NestedVectors& all, Songs songs,
                                                                        float step, Int8Kernel kernel);

}  // namespace vl
