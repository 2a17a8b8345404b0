#include "stats/agreement.hpp"
#include "stats/contrast.hpp"
#include "stats/shares.hpp"
#include "support.hpp"

namespace vl {
namespace {

TEST(Summary, MatchesHandCalculations) {
  EXPECT_DOUBLE_EQ(quantile(std::array{4.0, 1.0, 3.0, 2.0}, 0.9), 3.7);
  EXPECT_DOUBLE_EQ(two_sided_p(2, std::array{-3.0, 2.0, 1.0, 0.0}), 0.6);
  const auto adjusted = adjust_p_values(std::array{0.04, static_cast<double>(NAN), 0.01, 0.03});
  EXPECT_DOUBLE_EQ(adjusted[0], 0.04);
  EXPECT_TRUE(std::isnan(adjusted[1]));
  EXPECT_DOUBLE_EQ(adjusted[2], 0.03);
  EXPECT_DOUBLE_EQ(adjusted[3], 0.04);
  EXPECT_DOUBLE_EQ(variance_explained(std::array{0.0, 2.0, 4.0, 6.0}, Labels{0, 0, 1, 1}), 0.8);
}

TEST(Agreement, AveragesZeroOverEveryShuffle) {
  const Labels a{0, 0, 0, 1, 1, 2, 2, 2};
  Labels b{0, 0, 0, 0, 1, 1, 1, 2};
  std::vector<double> values{adjusted_mutual_information(a, b)};
  while (std::ranges::next_permutation(b).found) values.push_back(adjusted_mutual_information(a, b));
  EXPECT_NEAR(mean(values), 0, 1e-12);
  EXPECT_NEAR(adjusted_mutual_information(a, Labels{1, 1, 1, 2, 2, 0, 0, 0}), 1, 1e-12);
}

TEST(Contrast, IsCohensDWithoutAConfound) {
  std::vector<Observation> observations;
  observations.reserve(40);
  for (int i = 0; i < 40; ++i)
    observations.push_back({.value = (i % 2) + (i < 20 ? 2.0 : 0.0), .in_group = i < 20, .unit = i});
  const Contrast found = contrast(observations, 999, Random(1, "test"));
  EXPECT_NEAR(found.effect, 2 / std::sqrt(0.25 * 20 / 19), 1e-9);
  EXPECT_DOUBLE_EQ(found.p_value, 0.001);
  EXPECT_LT(found.interval.low, found.effect);
  EXPECT_GT(found.interval.high, found.effect);
}

TEST(Contrast, RejectsOneInTwentyDespiteLengthAndArtists) {
  int rejected = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed, "null");
    std::vector<Observation> observations;
    for (int artist = 0; artist < 60; ++artist) {
      const double style = random.normal();
      const double centrality = random.normal();
      for (int song = 0; song < 6; ++song) {
        const double length = random.normal();
        observations.push_back(
            {length + style + random.normal(), length + centrality + random.normal() > 1.5, length, artist});
      }
    }
    rejected += contrast(observations, 199, random).p_value <= 0.05 ? 1 : 0;
  }
  EXPECT_NEAR(rejected, 15, 10);
}

TEST(Contrast, IgnoresWhatAStratumExplains) {
  std::vector<Observation> observations;
  observations.reserve(200);
  for (int i = 0; i < 200; ++i)
    observations.push_back(
        {.value = (i < 100 ? 5.0 : 0.0) + (i % 2), .in_group = i < 80 || i >= 180, .unit = i, .stratum = i / 100});
  EXPECT_NEAR(contrast(observations, 99, Random(1, "test")).effect, 0, 1e-9);
}

TEST(Shares, WidenWhenUnitsGoTogether) {
  Labels group(100, 1);
  Labels blocks;
  std::fill_n(group.begin(), 20, 0);
  for (const std::int32_t item : indices(100)) blocks.push_back(item / 10);
  const Share alone = clustered_shares(group, indices(100), 2)[0];
  EXPECT_NEAR(alone.interval.low, 0.133, 1e-3);
  EXPECT_NEAR(alone.interval.high, 0.289, 1e-3);
  EXPECT_GT(clustered_shares(group, blocks, 2)[0].interval.high, 0.5);
}

TEST(Contrast, GivesNoNumberForTooFewUnits) {
  std::vector<Observation> observations;
  observations.reserve(100);
  for (int i = 0; i < 100; ++i) observations.push_back({.value = 1.0 * i, .in_group = i < 30, .unit = i / 10});
  const Contrast found = contrast(observations, 99, Random(1, "test"));
  EXPECT_TRUE(std::isnan(found.p_value));
  EXPECT_EQ(found.note, "too few to compare");
}

}  // namespace
}  // namespace vl
