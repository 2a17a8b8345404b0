#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/groups.hpp"
#include "pairs/group_matrices.hpp"
#include "stats/summary.hpp"
#include "support.hpp"

namespace vl {
namespace {

void expect_brute_force(const Similarity& similarity, std::size_t songs,
                        const std::function<double(int, int)>& oracle) {
  Labels group;
  for (std::size_t i = 0; i < songs; ++i) group.push_back(i == 0 ? 0 : 1 + static_cast<int>(i % 10 > 0));
  Grid<std::vector<double>> cells(3, 3);
  std::vector<double> all;
  for (int a = 0; a < std::ssize(group); ++a) {
    for (int b = 0; b < a; ++b)
      cells(std::min(group[a], group[b]), std::max(group[a], group[b])).push_back(all.emplace_back(oracle(a, b)));
  }
  const double threshold = quantile(all, 0.75);
  // With few pairs held, every quantile goes through a sieve.
  for (const std::size_t most_held : {100, 1 << 20}) {
    const GroupMatrices found = group_matrices(similarity, members_of(group), {}, {}, most_held);
    EXPECT_TRUE(std::isnan(found.mean(0, 0) + found.median(0, 0) + found.share(0, 0)));
    for (const auto& [a, b] : {std::pair{0, 2}, {1, 1}, {1, 2}, {2, 2}}) {
      const std::vector<double>& values = cells(a, b);
      EXPECT_NEAR(found.mean(b, a), mean(values), 1e-5);
      EXPECT_NEAR(found.median(b, a), quantile(values, 0.5), 1e-5);
      EXPECT_NEAR(found.share(b, a) * values.size(),
                  std::ranges::count_if(values, [&](double value) { return value > threshold; }), 1.01);
    }
  }
}

/// Songs of 1 to `most` texts, of which some come again. The first is longer than a tile.
void check_top_three(std::size_t count, std::size_t most, std::size_t dimensions, float spread, Int8Kernel kernel) {
  Matrix vectors = random_matrix(100 + count * most, dimensions, 1);
  for (float& value : vectors.values()) value = 1 + spread * value;
  const Matrix units = unit_rows(vectors);
  NestedVectors songs{.dimensions = dimensions};
  std::vector<std::size_t> rows;
  Random random(1, "choruses");
  for (std::size_t song = 0; song < count; ++song) {
    for (std::size_t text = 0; text <= (song == 0 ? 99 : song % most); ++text) {
      rows.push_back(text > 0 && random.below(4) == 0 ? rows.back() : rows.size());
      songs.vectors.push_back(&vectors(rows.back(), 0));
      songs.end_text();
    }
    songs.end_song();
  }
  expect_brute_force(*make_vector_similarity(songs, kernel), count, [&](int a, int b) {
    std::vector<double> cosines;
    for (std::size_t p = songs.songs[a]; p < songs.songs[a + 1]; ++p) {
      for (std::size_t q = songs.songs[b]; q < songs.songs[b + 1]; ++q)
        cosines.push_back(dot(units.row(rows[p]), units.row(rows[q])));
    }
    std::ranges::sort(cosines, std::greater());
    cosines.resize(3);
    return cosines[0] + cosines[1] + cosines[2];
  });
}

TEST(Pairs, TopThreeCosinesEqualBruteForce) { check_top_three(330, 4, 16, 9, best_int8_kernel()); }

TEST(Pairs, ShortlistsLoseNothing) {
  check_top_three(330, 9, 16, 9, Int8Kernel::wide);
  on_each_target([] {
    check_top_three(60, 14, 100, 9, Int8Kernel::narrow);
    check_top_three(60, 14, 100, 9, Int8Kernel::quad);
    // Vectors that lie close together, as E5's do, have many near ties.
    check_top_three(60, 14, 128, 0.3F, Int8Kernel::narrow);
  });
}

TEST(Pairs, OverlapsEqualBruteForce) {
  Random random(1, "words");
  std::vector<std::vector<std::int32_t>> songs(330);
  for (auto& song : songs) {
    song.resize(random.below(20) == 0 ? 600 : random.below(30));
    for (std::int32_t& word : song) word = static_cast<std::int32_t>(random.below(1 + random.below(40)));
    std::ranges::sort(song);
  }
  for (const bool with_repeats : {true, false}) {
    expect_brute_force(*make_overlap(songs, with_repeats), songs.size(), [&](int a, int b) {
      std::vector<std::int32_t> shared;
      std::ranges::set_intersection(songs[a], songs[b], std::back_inserter(shared));
      return static_cast<double>(with_repeats ? std::ssize(shared)
                                              : std::ranges::unique(shared).begin() - shared.begin());
    });
  }
}

}  // namespace
}  // namespace vl
