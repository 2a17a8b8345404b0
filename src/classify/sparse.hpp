#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace vl {

/// A matrix that lists each row's nonzero values.
class Sparse {
 public:
  struct Entry {
    std::int32_t index = 0;
    float value = 0;
  };

  explicit Sparse(std::size_t columns = 0) : columns_(columns) {}

  [[nodiscard]] std::size_t rows() const { return starts_.size() - 1; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::span<const Entry> row(std::size_t i) const {
    return {entries_.data() + starts_[i], entries_.data() + starts_[i + 1]};
  }
  [[nodiscard]] std::span<Entry> row(std::size_t i) {
    return {entries_.data() + starts_[i], entries_.data() + starts_[i + 1]};
  }
  /// No index may come twice.
  void add_row(std::span<const Entry> entries);
  [[nodiscard]] Sparse transposed() const;

 private:
  std::size_t columns_;
  std::vector<std::size_t> starts_{0};
  std::vector<Entry> entries_;
};

using SparseRow = std::vector<Sparse::Entry>;

/// Sorts by index, and adds up the values of each.
void merge_entries(SparseRow& row);
[[nodiscard]] double dot(std::span<const Sparse::Entry> row, std::span<const float> dense);

/// 1 for the positive class.
using Classes = std::vector<std::uint8_t>;

struct Examples {
  Sparse features;
  Classes classes;
};

}  // namespace vl
