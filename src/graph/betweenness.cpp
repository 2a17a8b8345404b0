#include "graph/betweenness.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/groups.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "graph/partition.hpp"
#include "stats/resample.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "graph/betweenness.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Brandes's algorithm for eight sources at once, a lane each. A node's lanes share a cache line, so one pass over
// its neighbours serves every source that reaches it at that depth.

HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr std::size_t kSources = 8;
constexpr hn::CappedTag<double, kSources> kDoubles;
constexpr std::size_t kWidth = hn::MaxLanes(kDoubles);
constexpr std::size_t kVectors = kSources / kWidth;

/// A node, and the sources from which it lies at one depth.
struct Visit {
  std::int32_t node;
  std::uint8_t lanes;
};

class Search {
 public:
  explicit Search(const Graph& graph)
      : graph_(&graph),
        seen_(graph.nodes()),
        reached_(graph.nodes() + 1),
        fresh_(graph.nodes() + 1),
        paths_(graph.nodes(), kSources),
        credit_(graph.nodes(), kSources),
        pending_(graph.nodes(), kSources) {}

  void add_dependencies(std::span<const std::int32_t> sources, std::span<double> totals) {
    find_levels(sources);
    std::ranges::fill(paths_.values(), 0);
    std::ranges::fill(credit_.values(), 0);
    for (std::size_t lane = 0; lane < sources.size(); ++lane) paths_(sources[lane], lane) = 1;
    // Neighbours lie within one level of each other. So when levels are completed in order, the only values that a
    // node can see are those of the level that it needs, and plain sums do.
    for (std::size_t depth = 1; depth + 1 < starts_.size(); ++depth) {
      sum_neighbors(level(depth), paths_);
      store(level(depth), paths_);
    }
    for (std::size_t depth = starts_.size() - 2; depth > 0; --depth) {
      sum_neighbors(level(depth), credit_);
      for (std::size_t i = 0; i < level(depth).size(); ++i) {
        const Visit visit = level(depth)[i];
        auto dependency = hn::Zero(kDoubles);
        for (std::size_t v = 0; v < kSources; v += kWidth) {
          const auto paths = hn::Load(kDoubles, &paths_(visit.node, v));
          const auto sum = hn::Load(kDoubles, &pending_(i, v));
          dependency = hn::Add(dependency, hn::IfThenElseZero(mask(visit, v), hn::Mul(paths, sum)));
          hn::Store(hn::Add(sum, hn::Div(hn::Set(kDoubles, 1), paths)), kDoubles, &pending_(i, v));
        }
        totals[visit.node] += hn::ReduceSum(kDoubles, dependency);
      }
      store(level(depth), credit_);
    }
  }

 private:
  [[nodiscard]] std::span<const Visit> level(std::size_t depth) const {
    return {visits_.data() + starts_[depth], visits_.data() + starts_[depth + 1]};
  }

  static hn::Mask<decltype(kDoubles)> mask(Visit visit, std::size_t first_lane) {
    const std::uint8_t bits[8] = {static_cast<std::uint8_t>(visit.lanes >> first_lane)};
    return hn::LoadMaskBits(kDoubles, bits);
  }

  void find_levels(std::span<const std::int32_t> sources) {
    std::ranges::fill(seen_, 0);
    visits_.clear();
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      visits_.push_back({sources[lane], seen_[sources[lane]] = 1 << lane});
    }
    starts_ = {0, visits_.size()};
    for (;;) {
      std::size_t touched = 0;
      std::uint8_t* const reached = reached_.data();
      std::int32_t* const fresh = fresh_.data();
      for (const Visit visit : level(starts_.size() - 2)) {
        for (const std::int32_t neighbor : graph_->neighbors(visit.node)) {
          fresh[touched] = neighbor;  // Kept only on a first touch, without a branch.
          touched += reached[neighbor] == 0 ? 1 : 0;
          reached[neighbor] |= visit.lanes;
        }
      }
      // A large level is listed in order of node, so that its links are read straight through memory.
      if (16 * touched > graph_->nodes()) {
        touched = 0;
        for (std::int32_t node = 0; node < std::ssize(seen_); ++node) {
          fresh[touched] = node;
          touched += reached[node] != 0 ? 1 : 0;
        }
      }
      for (const std::int32_t node : std::span(fresh, touched)) {
        const std::uint8_t lanes = std::exchange(reached[node], 0) & ~seen_[node];
        seen_[node] |= lanes;
        if (lanes != 0) visits_.push_back({node, lanes});
      }
      if (visits_.size() == starts_.back()) return;
      starts_.push_back(visits_.size());
    }
  }

  void sum_neighbors(std::span<const Visit> visits, const Grid<double>& values) {
    const double* rows = values.data();
    for (std::size_t i = 0; i < visits.size(); ++i) {
      // Two sets of sums hide the latency of addition.
      hn::Vec<decltype(kDoubles)> even[kVectors];
      hn::Vec<decltype(kDoubles)> odd[kVectors];
      for (std::size_t v = 0; v < kVectors; ++v) even[v] = odd[v] = hn::Zero(kDoubles);
      const auto add = [&](auto& sums, std::size_t node) HWY_ATTR {
        for (std::size_t v = 0; v < kVectors; ++v)
          sums[v] = hn::Add(sums[v], hn::Load(kDoubles, rows + node * kSources + v * kWidth));
      };
      const auto neighbors = graph_->neighbors(visits[i].node);
      for (std::size_t n = 1; n < neighbors.size(); n += 2) {
        add(even, neighbors[n - 1]);
        add(odd, neighbors[n]);
      }
      if (neighbors.size() % 2 == 1) add(even, neighbors.back());
      for (std::size_t v = 0; v < kVectors; ++v)
        hn::Store(hn::Add(even[v], odd[v]), kDoubles, &pending_(i, v * kWidth));
    }
  }

  void store(std::span<const Visit> visits, Grid<double>& values) const {
    for (std::size_t i = 0; i < visits.size(); ++i) {
      for (std::size_t v = 0; v < kSources; v += kWidth) {
        double* to = &values(visits[i].node, v);
        hn::Store(hn::IfThenElse(mask(visits[i], v), hn::Load(kDoubles, &pending_(i, v)), hn::Load(kDoubles, to)),
                  kDoubles, to);
      }
    }
  }

  const Graph* graph_;
  std::vector<std::uint8_t> seen_;
  std::vector<std::uint8_t> reached_;
  std::vector<std::int32_t> fresh_;
  std::vector<Visit> visits_;
  std::vector<std::size_t> starts_;
  /// The number of shortest paths from each source.
  Grid<double> paths_;
  /// (1 + dependency) / paths
  Grid<double> credit_;
  Grid<double> pending_;
};

}  // namespace

std::vector<double> sum_dependencies(const Graph& graph, std::span<const std::int32_t> sources, Progress& progress) {
  std::vector<double> totals(graph.nodes());
  Search search(graph);
  for (std::size_t first = 0; first < sources.size(); first += kSources) {
    const auto batch = sources.subspan(first, std::min(kSources, sources.size() - first));
    search.add_dependencies(batch, totals);
    progress.advance(batch.size());
  }
  return totals;
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vl {

HWY_EXPORT(sum_dependencies);

namespace {

/// Sources are summed in this many parts. When they are a sample, the parts' spread gives the error.
constexpr std::size_t kParts = 32;
constexpr std::size_t kBatch = 8;

/// Puts neighbours together in batches. They reach most nodes at the same depth, so fewer visits are needed.
std::vector<std::int32_t> in_close_batches(const Graph& graph) {
  std::vector<std::int32_t> order;
  std::vector<bool> taken(graph.nodes());
  for (const std::int32_t start : indices(graph.nodes())) {
    if (taken[start]) continue;
    taken[start] = true;
    order.push_back(start);
    for (std::size_t next = order.size() - 1; next < order.size(); ++next) {
      for (const std::int32_t neighbor : graph.neighbors(order[next])) {
        if (taken[neighbor] || order.size() % kBatch == 0) continue;
        taken[neighbor] = true;
        order.push_back(neighbor);
      }
    }
  }
  return order;
}

Betweenness measure(const Graph& graph, std::size_t sources, const Context& context) {
  const std::size_t nodes = graph.nodes();
  const std::size_t part_size = round_up(divide_up(std::min(sources, nodes), kParts), kBatch);
  const bool exact = kParts * part_size >= nodes;
  std::vector<std::int32_t> order = exact ? in_close_batches(graph) : indices(nodes);
  if (!exact) {
    Random(context.seed, "betweenness").shuffle(std::span(order));
    order.resize(kParts * part_size);
  }
  Betweenness result{.values = std::vector<double>(nodes), .sources = order.size()};
  if (nodes < 3) return result;

  Progress progress(context, "Measuring betweenness", order.size());
  const auto parts = parallel_map(divide_up(order.size(), part_size), [&](std::size_t part) {
    const auto rest = std::span(order).subspan(part * part_size);
    return HWY_DYNAMIC_DISPATCH(sum_dependencies)(graph, rest.first(std::min(part_size, rest.size())), progress);
  });
  const auto count = static_cast<double>(nodes);
  const double sampled = static_cast<double>(order.size()) / count;
  const double scale = 1 / (sampled * (count - 1) * (count - 2));
  for (std::size_t node = 0; node < nodes; ++node) {
    double sum = 0;
    for (const auto& part : parts) sum += part[node];
    result.values[node] = sum * scale;
    if (exact) continue;
    double squares = 0;
    for (const auto& part : parts) squares += std::pow(part[node] - sum / kParts, 2);
    result.errors.push_back(scale * std::sqrt((1 - sampled) * squares * kParts / (kParts - 1)));
  }
  return result;
}

}  // namespace

Betweenness betweenness(const Graph& graph, std::size_t sources, const Context& context) {
  if (graph.nodes() <= kLargeGraph) return measure(graph, sources, context);
  // Numbered community by community, most of a node's neighbours are already in cache.
  Labels place(graph.nodes());
  std::int32_t next = 0;
  for (const auto& members : members_of(partition_large_graph(graph, 3, 0))) {
    for (const std::int32_t node : members) place[node] = next++;
  }
  std::vector<Edge> edges = graph.edges();
  for (Edge& edge : edges) edge = {place[edge.source], place[edge.target]};
  Betweenness found = measure(Graph(graph.nodes(), edges, std::plus<float>()), sources, context);
  found.values = gathered(found.values, place);
  if (!found.errors.empty()) found.errors = gathered(found.errors, place);
  return found;
}

}  // namespace vl
#endif
