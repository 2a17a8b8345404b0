#include "graph/resolution.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "stats/agreement.hpp"

namespace vl {
namespace {

std::uint64_t nth_seed(const Context& context, std::size_t n) { return Random(context.seed, "trial", n).next(); }

/// `runs` holds at least two partitions. The one kept is the first, or else the most central.
Trial summarize(std::span<const Partition> runs, bool keep_first) {
  std::vector<double> totals(runs.size());
  double sum = 0;
  for (std::size_t a = 0; a < runs.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double agreement = adjusted_mutual_information(runs[a].community, runs[b].community);
      totals[a] += agreement;
      totals[b] += agreement;
      sum += 2 * agreement;
    }
  }
  const Partition& kept = runs[keep_first ? 0 : std::ranges::max_element(totals) - totals.begin()];
  const auto others = static_cast<double>(runs.size() - 1);
  Trial trial{.partition = kept,
              .agreement = sum / (others * (others + 1)),
              .stability = std::vector<double>(count_groups(kept.community))};
  for (const Partition& run : runs) {
    if (&run == &kept) continue;
    const std::vector<double> overlaps = best_overlaps(kept.community, run.community);
    for (std::size_t c = 0; c < overlaps.size(); ++c) trial.stability[c] += overlaps[c] / others;
  }
  return trial;
}

}  // namespace

std::vector<Trial> try_resolutions(const Graph& graph, Method method, std::span<const double> resolutions,
                                   std::size_t seeds, const Context& context) {
  Progress progress(context, "Finding communities", resolutions.size() * seeds);
  const auto runs = parallel_map(resolutions.size() * seeds, [&](std::size_t i) {
    Partition run = partition_graph(graph, method, resolutions[i / seeds], nth_seed(context, i % seeds));
    progress.advance();
    return run;
  });
  return parallel_map(resolutions.size(),
                      [&](std::size_t r) { return summarize(std::span(runs).subspan(r * seeds, seeds), false); });
}

Trial try_for_count(const Graph& graph, Method method, std::size_t count, std::size_t seeds, const Context& context) {
  constexpr std::size_t kRounds = 24;
  const auto miss = [&](const Partition& run) {
    return static_cast<double>(count_groups(run.community)) - static_cast<double>(count);
  };
  // The count rises with the resolution, but unevenly and by seed. So this is no bisection: each round tries two
  // fresh seeds, and moves the guess by a step that shrinks whenever it overshoots.
  double guess = static_cast<double>(count) / 9;
  double gain = 1.5;
  double last_miss = 0;
  Partition best;
  for (std::size_t round = 0; round < kRounds && (round == 0 || miss(best) != 0); ++round) {
    const auto pair = parallel_map(2, [&](std::size_t side) {
      return partition_graph(graph, method, guess, nth_seed(context, seeds + 2 * round + side));
    });
    for (const Partition& run : pair) {
      if (best.community.empty() || std::abs(miss(run)) < std::abs(miss(best))) best = run;
    }
    const double mean_miss = (miss(pair[0]) + miss(pair[1])) / 2;
    if (mean_miss * std::exchange(last_miss, mean_miss) < 0) gain /= 2;
    guess *= std::pow(1 + mean_miss / static_cast<double>(count), -gain);
  }
  auto runs = parallel_map(seeds - 1, [&](std::size_t i) {
    return partition_graph(graph, method, best.resolution, nth_seed(context, i + 1));
  });
  runs.insert(runs.begin(), best);
  return summarize(runs, true);
}

}  // namespace vl
