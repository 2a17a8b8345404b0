#include "graph/consensus.hpp"

#include <algorithm>
#include <array>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "stats/agreement.hpp"

namespace vl {
namespace {

constexpr std::size_t kRuns = 8;
/// Keeps a node attached even if no run kept any of its edges.
constexpr float kLeastWeight = 0.02F;

Graph reweighted(const Graph& graph, std::span<const Labels> runs) {
  std::vector<Edge> edges = graph.edges();
  for (Edge& edge : edges) {
    const auto kept =
        std::ranges::count_if(runs, [&](const Labels& run) { return run[edge.source] == run[edge.target]; });
    const float share = static_cast<float>(kept) / static_cast<float>(runs.size());
    edge.weight *= share * share + kLeastWeight;
  }
  return {graph.nodes(), edges, std::plus<float>()};
}

}  // namespace

Consensus consensus_partition(const Graph& graph, double resolution, const Context& context) {
  Progress progress(context, "Finding topics", kRuns + 3);
  const auto partition = [&](const Graph& weighted, double at, std::size_t index) {
    Labels community =
        partition_graph(weighted, Method::leiden, at, Random(context.seed, "consensus", index).next(), 2).community;
    progress.advance();
    return community;
  };
  const auto runs = parallel_map(kRuns, [&](std::size_t run) { return partition(graph, resolution, run); });
  const std::array parts{std::span(runs), std::span(runs).first(kRuns / 2), std::span(runs).last(kRuns / 2)};
  // The new weights part the communities by themselves, and the full resolution would split them further.
  auto found = parallel_map(parts.size(), [&](std::size_t part) {
    return partition(reweighted(graph, parts.at(part)), std::max(resolution / 2, std::min(resolution, 1.0)),
                     kRuns + part);
  });
  return {.community = std::move(found[0]), .agreement = adjusted_mutual_information(found[1], found[2])};
}

}  // namespace vl
