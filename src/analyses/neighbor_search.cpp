#include "analyses/neighbor_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace vl {

void describe_exact_neighbors(Fields& fields, int& most_exact) {
  fields
      .add("exact_neighbors", most_exact,
           "Neighbours are exact up to this many songs. Above, they are approximate, and their recall is reported.")
      .at_least(0);
}

Neighbors song_neighbors(const Matrix& vectors, std::size_t count, int most_exact, const Context& context) {
  const auto search = std::cmp_less_equal(vectors.rows(), most_exact) ? find_neighbors : approximate_neighbors;
  return search(vectors, std::min(count, vectors.rows() - 1), context);
}

std::string describe_recall(double recall) {
  return std::isnan(recall)
             ? ""
             : fmt::format(
                   " The neighbour search was approximate, and found {:.1f}% of the true neighbours in a sample.",
                   100 * recall);
}

}  // namespace vl
