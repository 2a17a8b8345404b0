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

TEST(Pairs, TopThreeCosinesEqualBruteForce) {
  const Matrix vectors = random_matrix(1200, 16, 1);
  const Matrix units = unit_rows(vectors);
  NestedVectors songs{.dimensions = 16};
  for (std::size_t song = 0; song < 330; ++song) {
    for (std::size_t text = 0; text <= song % 4; ++text) {
      songs.vectors.push_back(&vectors(songs.vectors.size(), 0));
      songs.end_text();
    }
    songs.end_song();
  }
  expect_brute_force(*make_vector_similarity(songs), 330, [&](int a, int b) {
    std::vector<double> cosines;
    for (std::size_t p = songs.songs[a]; p < songs.songs[a + 1]; ++p) {
      for (std::size_t q = songs.songs[b]; q < songs.songs[b + 1]; ++q)
        cosines.push_back(dot(units.row(p), units.row(q)));
    }
    std::ranges::sort(cosines, std::greater());
    cosines.resize(3);
    return cosines[0] + cosines[1] + cosines[2];
  });
}

TEST(Pairs, OverlapsEqualBruteForce) {
  Random random(1, "words");
  std::vector<std::vector<std::int32_t>> songs(330);
  for (auto& song : songs) {
    song.resize(random.below(30));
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
