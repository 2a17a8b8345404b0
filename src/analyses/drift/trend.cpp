#include "analyses/drift/trend.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "stats/resample.hpp"

namespace vl::drift {
namespace {

constexpr std::size_t kPermutations = 999;
constexpr std::size_t kResamples = 400;
constexpr std::size_t kMostBands = 10;

Labels dealt_within(std::span<const std::vector<std::int32_t>> bands, const Labels& group, Random random) {
  Labels dealt(group.size());
  for (const auto& band : bands) {
    Labels labels = gathered(group, band);
    random.shuffle(std::span(labels));
    for (std::size_t i = 0; i < band.size(); ++i) dealt[band[i]] = labels[i];
  }
  return dealt;
}

std::vector<double> known_slopes(std::span<const Slopes> draws, std::size_t measure) {
  std::vector<double> values;
  for (const Slopes& draw : draws) values.push_back(draw.at(measure));
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

}  // namespace

TrendTest::TrendTest(const PairSample& sample, std::span<const Reading> readings, const Groups& groups, bool controlled)
    : sample_(&sample), deviations_(sample.deviations()) {
  for (const Group& group : groups.all) times_.push_back(group.time);
  for (const std::int32_t song : sample.songs()) {
    group_.push_back(readings[song].group);
    unit_.push_back(readings[song].unit);
  }
  unit_ = numbered_by_size(unit_);
  author_ = controlled ? unit_ : indices(sample.size());
  if (!controlled) return;
  std::vector<std::int32_t> order = indices(sample.size());
  // Ties must not fall in order of time.
  Random(0, "bands").shuffle(std::span(order));
  std::ranges::stable_sort(order, {},
                           [&](std::int32_t i) { return readings[sample.songs()[i]].words_in_distinct_lines; });
  bands_.resize(std::clamp<std::size_t>(order.size() / 20, 1, kMostBands));
  for (std::size_t rank = 0; rank < order.size(); ++rank)
    bands_[rank * bands_.size() / order.size()].push_back(order[rank]);
}

Slopes TrendTest::slopes(const Labels& group, std::span<const float> weights) const {
  struct Point {
    double weight = 0;
    double time = 0;
    Slopes mean{};
  };
  std::vector<Point> points;
  const auto members = members_of(group);
  for (std::size_t g = 0; g < members.size(); ++g) {
    Point point{.time = times_[g]};
    double pairs = 0;
    for (std::size_t n = 0; n < members[g].size(); ++n) {
      const std::int32_t i = members[g][n];
      point.weight += weights[i];
      PerMeasure sums{};
      float partners = 0;
      const auto row = sample_->row(i);
      // The pairs are scattered through more memory than any cache holds.
      const auto next_row = sample_->row(members[g][std::min(n + 2, members[g].size() - 1)]);
      for (const std::int32_t j : std::span(members[g]).first(weights[i] > 0 ? n : 0)) {
        __builtin_prefetch(&next_row[j]);
        const float weight = author_[i] == author_[j] ? 0 : weights[j];
        for (std::size_t m = 0; m < kMeasures; ++m) sums[m] += weight * row[j][m];
        partners += weight;
      }
      for (std::size_t m = 0; m < kMeasures; ++m) point.mean[m] += weights[i] * sums[m];
      pairs += weights[i] * partners;
    }
    for (std::size_t m = 0; m < kMeasures; ++m)
      point.mean[kCombined] += (point.mean[m] /= pairs) / deviations_[m] / double{kMeasures};
    if (pairs > 0) points.push_back(point);
  }
  double total = 0;
  double centre = 0;
  for (const Point& point : points) centre += point.weight * (point.time - centre) / (total += point.weight);
  Slopes result{};
  double spread = 0;
  for (const Point& point : points) {
    spread += point.weight * std::pow(point.time - centre, 2);
    for (std::size_t m = 0; m < result.size(); ++m) result[m] += point.weight * (point.time - centre) * point.mean[m];
  }
  for (double& slope : result) slope = points.size() < 3 ? NAN : slope / spread;
  return result;
}

Slopes TrendTest::slopes() const { return slopes(group_, std::vector<float>(group_.size(), 1)); }

std::array<Trend, kMeasures + 1> TrendTest::test(const Context& context) const {
  std::array<Trend, kMeasures + 1> trends;
  const Slopes observed = slopes();
  if (std::isnan(observed[0])) return trends;
  const std::vector<float> ones(group_.size(), 1);
  const std::vector<std::vector<std::int32_t>> one_band{indices(group_.size())};
  const auto permuted = [&](const auto& bands) {
    return parallel_map(bands.empty() ? 0 : kPermutations, [&](std::size_t draw) {
      return slopes(dealt_within(bands, group_, Random(context.seed, "trend", draw)), ones);
    });
  };
  const std::vector<Slopes> free = permuted(one_band);
  const std::vector<Slopes> matched = permuted(bands_);
  const auto units = members_of(unit_);
  const std::vector<Slopes> resampled =
      parallel_map(units.size() < kFewestUnits ? 0 : kResamples, [&](std::size_t draw) {
        Random random(context.seed, "trend interval", draw);
        std::vector<float> weights(group_.size());
        for (const std::int32_t song : resample_units(units, random)) ++weights[song];
        return slopes(group_, weights);
      });
  for (std::size_t m = 0; m < trends.size(); ++m) {
    trends[m] = {.slope = observed[m],
                 .interval = central_interval(known_slopes(resampled, m)),
                 .p_value = two_sided_p(observed[m], known_slopes(free, m))};
    // A trend must stand out both among all songs and among those as long.
    if (!matched.empty())
      trends[m].p_value = std::max(trends[m].p_value, two_sided_p(observed[m], known_slopes(matched, m)));
  }
  return trends;
}

}  // namespace vl::drift
