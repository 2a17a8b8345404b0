#include "core/groups.hpp"

#include <algorithm>
#include <numeric>

namespace vl {

std::size_t count_groups(std::span<const std::int32_t> labels) {
  return labels.empty() ? 0 : std::max(0, std::ranges::max(labels) + 1);
}

std::vector<std::size_t> group_sizes(std::span<const std::int32_t> labels) {
  std::vector<std::size_t> sizes(count_groups(labels));
  for (const std::int32_t label : labels) {
    if (label >= 0) ++sizes[label];
  }
  return sizes;
}

std::vector<std::vector<std::int32_t>> members_of(std::span<const std::int32_t> labels) {
  std::vector<std::vector<std::int32_t>> members(count_groups(labels));
  for (std::int32_t item = 0; item < std::ssize(labels); ++item) {
    if (labels[item] >= 0) members[labels[item]].push_back(item);
  }
  return members;
}

Labels numbered_by_size(std::span<const std::int32_t> labels) {
  auto members = members_of(labels);
  std::erase_if(members, [](const auto& group) { return group.empty(); });
  std::ranges::sort(members,
                    [](const auto& a, const auto& b) { return std::pair(b.size(), a[0]) < std::pair(a.size(), b[0]); });
  Labels renumbered(labels.size(), -1);
  for (std::int32_t group = 0; group < std::ssize(members); ++group) {
    for (const std::int32_t item : members[group]) renumbered[item] = group;
  }
  return renumbered;
}

std::vector<std::int32_t> indices(std::size_t count) {
  std::vector<std::int32_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::int32_t DisjointSets::root(std::int32_t item) {
  while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
  return item;
}

void DisjointSets::join(std::int32_t a, std::int32_t b) {
  a = root(a);
  b = root(b);
  parents_[std::max(a, b)] = std::min(a, b);
}

std::vector<std::int32_t> DisjointSets::roots() {
  for (std::int32_t& parent : parents_) parent = parents_[parent];  // A parent is lower, so already done.
  return parents_;
}

}  // namespace vl
