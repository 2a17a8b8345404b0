#include "classify/sparse.hpp"

#include <algorithm>
#include <numeric>

namespace vl {

void Sparse::add_row(std::span<const Entry> entries) {
  entries_.insert(entries_.end(), entries.begin(), entries.end());
  starts_.push_back(entries_.size());
}

Sparse Sparse::transposed() const {
  Sparse result(rows());
  result.starts_.assign(columns_ + 1, 0);
  for (const Entry& entry : entries_) ++result.starts_[entry.index + 1];
  std::partial_sum(result.starts_.begin(), result.starts_.end(), result.starts_.begin());
  result.entries_.resize(entries_.size());
  std::vector<std::size_t> next = result.starts_;
  for (std::size_t i = 0; i < rows(); ++i) {
    for (const Entry& entry : row(i))
      result.entries_[next[entry.index]++] = {static_cast<std::int32_t>(i), entry.value};
  }
  return result;
}

void merge_entries(SparseRow& row) {
  std::ranges::sort(row, {}, &Sparse::Entry::index);
  std::size_t kept = 0;
  for (const Sparse::Entry entry : row) {
    if (kept > 0 && row[kept - 1].index == entry.index) {
      row[kept - 1].value += entry.value;
    } else {
      row[kept++] = entry;
    }
  }
  row.resize(kept);
}

double dot(std::span<const Sparse::Entry> row, std::span<const float> dense) {
  double sum = 0;
  for (const auto& [index, value] : row) sum += value * dense[index];
  return sum;
}

}  // namespace vl
