#include "pairs/group_matrices.hpp"

#include <algorithm>
#include <numeric>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "pairs/sieve.hpp"
#include "stats/summary.hpp"

namespace vl {
namespace {

constexpr double kShareLevel = 0.75;
constexpr std::size_t kWidth = Similarity::kBestWidth;
constexpr std::size_t kRunRows = 192;

std::size_t pairs_of(Songs a, Songs b) {
  return a.data() == b.data() ? a.size() * (a.size() - 1) / 2 : a.size() * b.size();
}

Sieve sieve_for(const Similarity& similarity, Songs a, Songs b, double level, std::size_t most_held) {
  if (pairs_of(a, b) <= most_held) return {};
  // The sample decides what is kept, and never the result.
  const auto draw = [&](std::size_t i) -> double {
    Random random(0, "sieve", i);
    for (;;) {
      const std::int32_t one = a[random.below(a.size())];
      if (const std::int32_t other = b[random.below(b.size())]; one != other) return similarity.between(one, other);
    }
  };
  return {parallel_map(std::clamp<std::size_t>(pairs_of(a, b) / 1000, 2000, 400000), draw, 256), level};
}

/// Some songs of group `a` against those of the group in hand.
struct Run {
  std::size_t a = 0;
  std::size_t first = 0;
  Songs rows;
  Sieve median;
  Sieve upper;
  std::vector<double> row_sums;
  std::vector<double> column_sums;
};

using Blocks = std::vector<std::unique_ptr<Similarity::Columns>>;

void compare(Run& run, const Blocks& blocks, Songs columns, bool is_own_group, const PairObserver& observe) {
  const std::size_t width = columns.size();
  thread_local Buffer<float> scratch;
  float* const values = grown(scratch, run.rows.size() * width);
  for (std::size_t b = is_own_group ? run.first / kWidth : 0; b < blocks.size(); ++b)
    blocks[b]->fill(run.rows, values + b * kWidth, width);
  run.column_sums.resize(width);
  for (std::size_t r = 0; r < run.rows.size(); ++r) {
    const std::size_t from = is_own_group ? run.first + r + 1 : 0;
    const std::span<const float> row(values + r * width + from, width - from);
    if (observe) observe(run.rows[r], columns.subspan(from), row);
    run.median.add(row);
    run.upper.add(row);
    run.row_sums.push_back(std::reduce(row.begin(), row.end(), 0.0, std::plus<double>()));
    for (std::size_t c = from; c < width; ++c) run.column_sums[c] += row[c - from];
  }
}

/// The variance that one side's songs give the mean, from each one's sum over `partners` others.
double sampling_variance(std::span<const double> sums, std::size_t partners) {
  return std::pow(sample_deviation(sums) / static_cast<double>(partners), 2) / static_cast<double>(sums.size());
}

/// Returns the cell's sieve for the upper quantile.
Sieve finish_cell(std::span<Run> runs, std::size_t b, GroupMatrices& matrices) {
  Run all = std::move(runs[0]);
  for (Run& next : runs.subspan(1)) {
    const Run run = std::move(next);
    all.median.add(run.median);
    all.upper.add(run.upper);
    all.row_sums.insert(all.row_sums.end(), run.row_sums.begin(), run.row_sums.end());
    std::ranges::transform(all.column_sums, run.column_sums, all.column_sums.begin(), std::plus());
  }
  const auto set = [&](Grid<double>& matrix, double value) { matrix(all.a, b) = matrix(b, all.a) = value; };
  set(matrices.mean,
      std::accumulate(all.row_sums.begin(), all.row_sums.end(), 0.0) / static_cast<double>(all.median.size()));
  set(matrices.median, all.median.quantile(0.5));
  if (all.a == b) std::ranges::transform(all.row_sums, all.column_sums, all.row_sums.begin(), std::plus());
  set(matrices.error, std::sqrt(all.a == b ? 4 * sampling_variance(all.row_sums, all.row_sums.size() - 1)
                                           : sampling_variance(all.row_sums, all.column_sums.size()) +
                                                 sampling_variance(all.column_sums, all.row_sums.size())));
  return std::move(all.upper);
}

}  // namespace

GroupMatrices group_matrices(const Similarity& similarity, std::span<const std::vector<std::int32_t>> groups,
                             const PairObserver& observe, const Context& context, std::size_t most_held) {
  std::vector<std::int32_t> songs;
  for (const auto& group : groups) songs.insert(songs.end(), group.begin(), group.end());
  const Grid<double> empty(groups.size(), groups.size());
  GroupMatrices matrices{empty, empty, empty, empty};
  const Sieve upper = sieve_for(similarity, songs, songs, kShareLevel, most_held);
  Grid<Sieve> uppers(groups.size(), groups.size());
  Progress progress(context, "Comparing pairs of songs", pairs_of(songs, songs));
  for (std::size_t b = 0; b < groups.size(); ++b) {
    const Songs columns = groups[b];
    const Blocks blocks = parallel_map(divide_up(columns.size(), kWidth), [&](std::size_t i) {
      return similarity.columns(columns.subspan(i * kWidth, std::min(kWidth, columns.size() - i * kWidth)));
    });
    std::vector<Run> runs;
    std::vector<std::size_t> starts{0};
    for (std::size_t a = 0; a <= b; ++a) {
      const Songs rows = groups[a];
      const Sieve median = sieve_for(similarity, rows, columns, 0.5, most_held);
      for (std::size_t first = 0; first < rows.size(); first += kRunRows)
        runs.push_back({a, first, rows.subspan(first, std::min(kRunRows, rows.size() - first)), median, upper});
      starts.push_back(runs.size());
    }
    parallel_for(runs.size(), [&](std::size_t i) {
      compare(runs[i], blocks, columns, runs[i].a == b, observe);
      progress.advance(runs[i].median.size());
    });
    parallel_for(b + 1, [&](std::size_t a) {
      uppers(a, b) = finish_cell(std::span(runs).subspan(starts[a], starts[a + 1] - starts[a]), b, matrices);
    });
  }
  Sieve all = upper;
  for (const Sieve& cell : uppers.values()) all.add(cell);
  const double threshold = all.quantile(kShareLevel);
  for (std::size_t b = 0; b < groups.size(); ++b) {
    for (std::size_t a = 0; a <= b; ++a)
      matrices.share(a, b) = matrices.share(b, a) =
          static_cast<double>(uppers(a, b).count_above(threshold)) / static_cast<double>(uppers(a, b).size());
  }
  return matrices;
}

}  // namespace vl
