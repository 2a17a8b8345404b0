#pragma once

#include <cstdint>
#include <span>
#include <vector>

// Items are given groups as a label each, counted from 0. A negative label means no group.
namespace vl {

using Labels = std::vector<std::int32_t>;

[[nodiscard]] std::size_t count_groups(std::span<const std::int32_t> labels);
[[nodiscard]] std::vector<std::size_t> group_sizes(std::span<const std::int32_t> labels);
/// Each group's items, in order.
[[nodiscard]] std::vector<std::vector<std::int32_t>> members_of(std::span<const std::int32_t> labels);
/// The same groups, with 0 the largest and no gaps. Ties go to the group that appears first.
[[nodiscard]] Labels numbered_by_size(std::span<const std::int32_t> labels);

/// 0, 1, ..., count - 1
[[nodiscard]] std::vector<std::int32_t> indices(std::size_t count);

/// Union-find, in which a set's root is its lowest item.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t items) : parents_(indices(items)) {}

  std::int32_t root(std::int32_t item);
  void join(std::int32_t a, std::int32_t b);
  /// Every item's root.
  std::vector<std::int32_t> roots();

 private:
  std::vector<std::int32_t> parents_;
};

}  // namespace vl
