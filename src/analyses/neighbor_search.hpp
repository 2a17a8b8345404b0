#pragma once

#include <string>

#include "core/fields.hpp"
#include "neighbors/neighbors.hpp"

namespace vl {

void describe_exact_neighbors(Fields& fields, int& most_exact);

/// Each song's `count` nearest others, or all of them where there are fewer.
[[nodiscard]] Neighbors song_neighbors(const Matrix& vectors, std::size_t count, int most_exact,
                                       const Context& context);

/// A sentence for the methods section, with a space before it. Nothing for NaN, which stands for an exact search.
[[nodiscard]] std::string describe_recall(double recall);

}  // namespace vl
