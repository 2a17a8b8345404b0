#include "analyses/communities/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/parallel.hpp"
#include "stats/summary.hpp"
#include "umap/umap.hpp"

namespace vl::communities {
namespace {

constexpr std::array kResolutions{0.5, 0.75, 1.0, 1.5, 2.0, 3.0};

/// Coarse partitions always agree well, so agreement decides only among those that a reader could use.
std::size_t choose_trial(std::span<const Trial> trials, std::size_t songs) {
  constexpr double kMost = 30;
  const double fewest = std::clamp(static_cast<double>(songs) / 50, 3.0, 10.0);
  const auto merit = [&](const Trial& trial) {
    // A handful of near-copies can form an island at any resolution, and should not count.
    const auto sizes = group_sizes(trial.partition.community);
    const auto count =
        static_cast<double>(std::ranges::count_if(sizes, [&](std::size_t size) { return 200 * size >= songs; }));
    return std::pair(-std::max({0.0, fewest - count, count - kMost}), trial.agreement);
  };
  return std::ranges::max_element(trials, {}, merit) - trials.begin();
}

std::vector<Trial> find_trials(const Graph& graph, const Options& options, const Context& context) {
  const Method method = options.method == "louvain" ? Method::louvain : Method::leiden;
  if (options.resolution > 0)
    return try_resolutions(graph, method, std::array{options.resolution}, options.seeds, context);
  if (options.count == 0) return try_resolutions(graph, method, kResolutions, options.seeds, context);
  Trial trial = try_for_count(graph, method, options.count, options.seeds, context);
  if (std::ssize(trial.stability) != options.count) {
    context.warn(fmt::format("no resolution tried gave {} communities; the nearest gave {}", options.count,
                             trial.stability.size()));
  }
  return {std::move(trial)};
}

}  // namespace

std::vector<bool> Network::bridges(double level) const {
  const double threshold = quantile(betweenness.values, level);
  std::vector<bool> above;
  for (const double value : betweenness.values) above.push_back(value > threshold);
  return above;
}

Network build_network(const AnalysisInput& input, const Options& options) {
  const Corpus& corpus = input.corpus;
  const Context& context = input.context;
  Network network{.corpus = &corpus,
                  .space = centred(corpus_vectors(corpus, options.vectors, *input.vectors), options.vectors)};
  const Matrix& vectors = network.space.vectors;

  const UmapOptions map_options;
  const std::size_t searched = std::max<std::size_t>(options.neighbors, map_options.neighbors - 1);
  const Neighbors neighbors = song_neighbors(vectors, searched, options.exact_neighbors, context);
  network.recall = neighbors.recall.value_or(NAN);
  const Neighbors linked = neighbors.nearest(options.neighbors);
  network.graph = union_graph(linked.index, linked.similarity);
  network.trials = find_trials(network.graph, options, context);
  network.chosen = choose_trial(network.trials, corpus.size());

  const bool exact = std::ssize(corpus.songs()) <= options.exact_betweenness;
  network.betweenness = betweenness(network.graph, exact ? corpus.size() : options.betweenness_sources, context);
  network.boundaries = parallel_map(
      corpus.size(), [&](std::size_t i) { return boundary_of(network.graph.neighbors(i), network.community()); }, 512);
  const WordRule rule = options.words == "python" ? WordRule::python : WordRule::unicode;
  network.metrics =
      parallel_map(corpus.size(), [&](std::size_t i) { return measure_lyrics(corpus[i].lyrics, rule); }, 64);

  network.map = umap(vectors, neighbors, map_options, context);
  if (options.guided_map) network.guided_map = umap(vectors, neighbors, map_options, context, network.community());
  return network;
}

}  // namespace vl::communities
