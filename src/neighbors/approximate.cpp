#include <algorithm>
#include <limits>

#include "core/groups.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "neighbors/blocks.hpp"
#include "neighbors/neighbors.hpp"

// Vectors are sorted into blocks of like ones. Each searches the blocks whose centres are nearest, and then its
// neighbours' neighbours.

namespace vl {
namespace {

constexpr std::size_t kProbes = 40;
constexpr std::size_t kQueriesAtOnce = 4096;
constexpr std::size_t kLeastKept = 20;
constexpr int kRefinements = 2;
constexpr std::size_t kRecallSample = 256;
constexpr float kNever = -std::numeric_limits<float>::infinity();

/// Halves `items` by two-means, at a multiple of the block size, until each part is one block.
void sort_into_blocks(const Matrix& unit, std::span<std::int32_t> items, Random random) {
  constexpr int kSteps = 5;
  if (items.size() <= kBlockVectors) return;
  const std::size_t half = divide_up(items.size(), kBlockVectors) / 2 * kBlockVectors;
  random.shuffle(items);
  std::vector<std::pair<float, std::int32_t>> ranked(items.size());
  for (int step = 0; step < kSteps; ++step) {
    std::vector<float> direction(unit.columns());
    for (std::size_t i = 0; i < items.size(); ++i) {
      add_scaled(direction, unit.row(items[i]),
                 i < half ? -1 / static_cast<float>(half) : 1 / static_cast<float>(items.size() - half));
    }
    for (std::size_t i = 0; i < items.size(); ++i) ranked[i] = {dot(direction, unit.row(items[i])), items[i]};
    std::ranges::sort(ranked);
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = ranked[i].second;
  }
  const std::uint64_t seed = random.next();
  parallel_for(2, [&](std::size_t side) {
    sort_into_blocks(unit, side == 0 ? items.first(half) : items.subspan(half), Random(seed, "half", side));
  });
}

Neighbors search_near_blocks(const Matrix& unit, std::size_t count, Progress& progress) {
  const std::size_t size = unit.rows();
  std::vector<TileProduct> blocks;
  Matrix centres(divide_up(size, kBlockVectors), unit.columns());
  for (std::size_t first = 0; first < size; first += kBlockVectors) {
    const Matrix block = unit_slice(unit, first, kBlockVectors);
    std::ranges::copy(mean_row(block).values(), centres.row(blocks.size()).begin());
    blocks.emplace_back(Element::fp32, block.data(), kBlockVectors, unit.columns());
  }
  const Neighbors probes = ExactIndex(centres).search(unit, std::min(kProbes, blocks.size()));

  Neighbors found(size, count);
  std::ranges::fill(found.similarity.values(), kNever);
  parallel_runs(size, kQueriesAtOnce, [&](std::size_t begin, std::size_t end) {
    std::vector<std::vector<std::size_t>> visitors(blocks.size());
    for (std::size_t query = begin; query < end; ++query) {
      for (const std::int32_t block : probes.index.row(query)) visitors[block].push_back(query);
    }
    Matrix tile(kTileRows, unit.columns());
    Matrix scores(kTileRows, kBlockVectors);
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      const std::size_t first = block * kBlockVectors;
      for (std::size_t start = 0; start < visitors[block].size(); start += kTileRows) {
        const auto queries =
            std::span(visitors[block]).subspan(start, std::min(kTileRows, visitors[block].size() - start));
        for (std::size_t row = 0; row < queries.size(); ++row)
          std::ranges::copy(unit.row(queries[row]), tile.row(row).begin());
        blocks[block].multiply(tile.data(), scores.data());
        for (std::size_t row = 0; row < queries.size(); ++row) {
          const std::size_t query = queries[row];
          if (query / kBlockVectors == block) scores(row, query - first) = kNever;
          collect(scores.row(row).first(std::min(kBlockVectors, size - first)), first, found.similarity.row(query),
                  found.index.row(query));
        }
      }
    }
    progress.advance(end - begin);
  });
  return found;
}

/// Tries, for each vector, those that two or more of its neighbours are linked to, and those that list it.
Neighbors refined(const Matrix& unit, const Neighbors& before) {
  std::vector<std::vector<std::int32_t>> linked(unit.rows());
  for (std::size_t i = 0; i < linked.size(); ++i)
    linked[i].assign(before.index.row(i).begin(), before.index.row(i).end());
  for (std::size_t rank = 0; rank < before.each(); ++rank) {
    for (std::int32_t i = 0; i < std::ssize(linked); ++i) {
      auto& links = linked[before.index(i, rank)];
      if (links.size() < 3 * before.each() && std::ranges::find(links, i) == links.end()) links.push_back(i);
    }
  }
  Neighbors after = before;
  PerThread<std::vector<std::uint8_t>> scratch;
  parallel_runs(unit.rows(), 256, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint8_t>& votes = scratch.local();
    votes.resize(unit.rows());
    std::vector<std::int32_t> touched;
    for (std::size_t i = begin; i < end; ++i) {
      const auto vote = [&](std::int32_t other, int weight, bool is_new) {
        if (votes[other] >= 2) return;
        touched.push_back(other);
        votes[other] += weight;
        if (votes[other] >= 2 && is_new)
          offer(dot(unit.row(i), unit.row(other)), other, after.similarity.row(i), after.index.row(i));
      };
      vote(static_cast<std::int32_t>(i), 2, false);
      for (std::size_t n = 0; n < linked[i].size(); ++n) vote(linked[i][n], 2, n >= before.each());
      for (const std::int32_t neighbor : linked[i]) {
        for (const std::int32_t other : linked[neighbor]) vote(other, 1, true);
      }
      for (const std::int32_t other : touched) votes[other] = 0;
      touched.clear();
    }
  });
  return after;
}

/// By similarity rather than identity, since equal vectors tie.
double measure_recall(const Matrix& vectors, const Neighbors& found, Random random) {
  std::vector<std::int32_t> sample(kRecallSample);
  for (std::int32_t& row : sample) row = static_cast<std::int32_t>(random.below(vectors.rows()));
  const Neighbors exact = ExactIndex(vectors).search(rows_at(vectors, sample), found.each() + 1);
  double right = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    for (const float similarity : found.similarity.row(sample[i]))
      right += similarity >= exact.similarity.row(i).back() - 1e-6F ? 1 : 0;
  }
  return right / static_cast<double>(sample.size() * found.each());
}

}  // namespace

Neighbors approximate_neighbors(const Matrix& vectors, std::size_t count, const Context& context) {
  if (vectors.rows() < kProbes * kBlockVectors || count > kProbes * kBlockVectors / 8)
    return find_neighbors(vectors, count, context);
  Progress progress(context, "Finding neighbours", vectors.rows());
  Matrix unit = unit_rows(vectors);
  std::vector<std::int32_t> order = indices(unit.rows());
  // The search takes no seed, so that results under different seeds share one graph.
  sort_into_blocks(unit, order, Random(0, "blocks"));
  unit = rows_at(unit, order);
  Neighbors sorted = search_near_blocks(unit, std::max(count, kLeastKept), progress);
  for (int round = 0; round < kRefinements; ++round) sorted = refined(unit, sorted);

  Neighbors found(unit.rows(), count);
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (std::size_t n = 0; n < count; ++n) {
      found.index(order[i], n) = order[sorted.index(i, n)];
      found.similarity(order[i], n) = sorted.similarity(i, n);
    }
  }
  found.recall = measure_recall(vectors, found, Random(0, "recall"));
  return found;
}

}  // namespace vl
