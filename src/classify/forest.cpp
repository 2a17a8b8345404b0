#include "classify/forest.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/groups.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"

// A split sends a few songs with a word one way and all the others the other, so trees are deep and nodes large. No
// node lists its rows: each row names its node, and only the presorted entries of a candidate column are visited.
namespace vl {
namespace {

struct Tally {
  double all = 0;
  double positive = 0;

  [[nodiscard]] bool is_pure() const { return positive == 0 || positive == all; }
  /// Half its weighted Gini impurity.
  [[nodiscard]] double impurity() const { return positive * (all - positive) / all; }
  Tally operator-(const Tally& other) const { return {all - other.all, positive - other.positive}; }
};

struct Split {
  std::int32_t feature = -1;
  float threshold = 0;
  Tally above;
  double impurity = 1e300;
};

/// Grows one tree, and lets the queries fall through it as it grows.
class Tree {
 public:
  Tree(const Sparse& columns, const Classes& classes, const Sparse& query_columns, Random random)
      : columns_(&columns),
        query_columns_(&query_columns),
        random_(random),
        features_(indices(columns.rows())),
        weights_(classes.size()),
        node_of_(classes.size(), -1),
        node_of_query_(query_columns.columns()),
        inside_(classes.size() + 1),
        nodes_(1) {
    for (std::size_t draw = 0; draw < classes.size(); ++draw) {
      const std::size_t row = random_.below(classes.size());
      node_of_[row] = 0;
      for (Tally* tally : {&weights_[row], nodes_.data()}) *tally = {tally->all + 1, tally->positive + classes[row]};
    }
    // The rows below a threshold keep their node's number.
    for (std::int32_t node = 0; node < std::ssize(nodes_); ++node) {
      while (!nodes_[node].is_pure() && divide(node)) {
      }
    }
  }

  [[nodiscard]] std::vector<float> votes() const {
    std::vector<float> all;
    for (const std::int32_t node : node_of_query_)
      all.push_back(static_cast<float>(nodes_[node].positive / nodes_[node].all));
    return all;
  }

 private:
  void consider(std::int32_t feature, std::int32_t node, Split& best) {
    std::size_t count = 0;
    for (const auto& entry : columns_->row(feature)) {
      inside_[count] = entry;
      count += node_of_[entry.index] == node ? 1 : 0;
    }
    inside_[count].value = 0;
    Tally above;
    for (std::size_t i = 0; i < count; ++i) {
      above.all += weights_[inside_[i].index].all;
      above.positive += weights_[inside_[i].index].positive;
      if (inside_[i].value <= inside_[i + 1].value + 1e-7F || above.all == nodes_[node].all) continue;
      const double impurity = above.impurity() + (nodes_[node] - above).impurity();
      if (impurity < best.impurity)
        best = {feature, std::midpoint(inside_[i].value, inside_[i + 1].value), above, impurity};
    }
  }

  bool divide(std::int32_t node) {
    const auto wanted = static_cast<std::size_t>(std::sqrt(features_.size()));
    Split best;
    for (std::size_t tried = 0, drawn = 0; tried < features_.size() && (tried < wanted || best.feature < 0); ++tried) {
      // Features are drawn ahead, so that their columns arrive from memory meanwhile.
      for (; drawn < std::min(features_.size(), tried + 8); ++drawn) {
        std::swap(features_[drawn], features_[drawn + random_.below(features_.size() - drawn)]);
        __builtin_prefetch(columns_->row(features_[drawn]).data());
      }
      consider(features_[tried], node, best);
    }
    if (best.feature < 0) return false;
    const auto child = static_cast<std::int32_t>(nodes_.size());
    for (const auto& [columns, node_of] : {std::pair{columns_, &node_of_}, {query_columns_, &node_of_query_}}) {
      for (const auto& [row, value] : columns->row(best.feature)) {
        if (value > best.threshold && (*node_of)[row] == node) (*node_of)[row] = child;
      }
    }
    nodes_[node] = nodes_[node] - best.above;
    nodes_.push_back(best.above);
    return true;
  }

  const Sparse* columns_;
  const Sparse* query_columns_;
  Random random_;
  std::vector<std::int32_t> features_;
  std::vector<Tally> weights_;
  std::vector<std::int32_t> node_of_;
  std::vector<std::int32_t> node_of_query_;
  SparseRow inside_;
  std::vector<Tally> nodes_;
};

}  // namespace

std::vector<double> forest_votes(const Examples& examples, const Sparse& queries, std::size_t trees,
                                 std::uint64_t seed) {
  Sparse columns = examples.features.transposed();
  parallel_runs(columns.rows(), 512, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) std::ranges::sort(columns.row(i), std::greater(), &Sparse::Entry::value);
  });
  const Sparse query_columns = queries.transposed();
  const auto grow = [&](std::size_t tree) {
    return Tree(columns, examples.classes, query_columns, Random(seed, "tree", tree)).votes();
  };
  std::vector<double> shares(queries.rows());
  for (const auto& votes : parallel_map(trees, grow))
    std::ranges::transform(shares, votes, shares.begin(), std::plus());
  for (double& share : shares) share /= static_cast<double>(trees);
  return shares;
}

}  // namespace vl
