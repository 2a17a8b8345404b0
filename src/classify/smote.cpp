#include "classify/smote.hpp"

#include <algorithm>

#include "core/groups.hpp"
#include "core/parallel.hpp"

namespace vl {
namespace {

/// Each row's nearest others by Euclidean distance. A row that is alone is its own.
std::vector<std::vector<std::int32_t>> nearest_rows(const Sparse& rows) {
  const std::size_t count = std::clamp<std::size_t>(rows.rows() - 1, 1, 5);
  const Sparse columns = rows.transposed();
  std::vector<float> squares(rows.rows());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    for (const auto& entry : rows.row(i)) squares[i] += entry.value * entry.value;
  }
  const auto nearest = [&](std::size_t i) {
    std::vector<float> distances = squares;  // Less the row's own square, which is the same for all.
    for (const auto& [column, value] : rows.row(i)) {
      for (const auto& other : columns.row(column)) distances[other.index] -= 2 * value * other.value;
    }
    distances[i] = 1e30F;
    std::vector<std::int32_t> found(count);
    const auto by_distance = [&](std::int32_t row) { return std::pair(distances[row], row); };
    std::ranges::partial_sort_copy(indices(rows.rows()), found, {}, by_distance, by_distance);
    return found;
  };
  return parallel_map(rows.rows(), nearest, 32);
}

}  // namespace

Examples with_smote(Examples examples, Random random) {
  const std::size_t size = examples.classes.size();
  const std::uint8_t smaller = 2 * static_cast<std::size_t>(std::ranges::count(examples.classes, 1)) < size ? 1 : 0;
  Sparse few(examples.features.columns());
  for (std::size_t i = 0; i < size; ++i) {
    if (examples.classes[i] == smaller) few.add_row(examples.features.row(i));
  }
  const auto neighbors = nearest_rows(few);
  SparseRow made;
  for (std::size_t n = 2 * few.rows(); n < size; ++n) {
    const std::size_t from = random.below(few.rows());
    const std::size_t to = neighbors[from][random.below(neighbors[from].size())];
    const auto step = static_cast<float>(random.uniform());
    made.clear();
    for (const auto& [index, value] : few.row(from)) made.push_back({index, (1 - step) * value});
    for (const auto& [index, value] : few.row(to)) made.push_back({index, step * value});
    merge_entries(made);
    examples.features.add_row(made);
    examples.classes.push_back(smaller);
  }
  return examples;
}

}  // namespace vl
