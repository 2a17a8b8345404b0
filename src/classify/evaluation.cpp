#include "classify/evaluation.hpp"

#include <algorithm>
#include <array>

namespace vl {
namespace {

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace

void Confusion::add(bool predicted, bool actual) {
  if (predicted) ++(actual ? hits : false_alarms);
  if (!predicted) ++(actual ? misses : rejections);
}

double Confusion::accuracy() const { return ratio(hits + rejections, hits + rejections + misses + false_alarms); }
double Confusion::precision() const { return ratio(hits, hits + false_alarms); }
double Confusion::recall() const { return ratio(hits, hits + misses); }
double Confusion::false_alarm_rate() const { return ratio(false_alarms, false_alarms + rejections); }
double Confusion::f1() const { return ratio(2 * hits, 2 * hits + false_alarms + misses); }

std::vector<CurvePoint> sweep(std::span<const double> scores, const Classes& classes) {
  std::vector<std::int32_t> order = indices(scores.size());
  std::ranges::sort(order, std::greater(), [&](std::int32_t i) { return scores[i]; });
  Confusion counts;
  for (const std::uint8_t actual : classes) counts.add(false, actual == 1);
  std::vector<CurvePoint> curve;
  for (const std::int32_t i : order) {
    counts.add(true, classes[i] == 1);
    --(classes[i] == 1 ? counts.misses : counts.rejections);
    if (curve.empty() || curve.back().threshold != scores[i]) curve.push_back({scores[i]});
    curve.back().counts = counts;
  }
  return curve;
}

double roc_area(std::span<const CurvePoint> curve) {
  double area = 0;
  Confusion last;
  for (const auto& [threshold, counts] : curve) {
    area += (counts.false_alarm_rate() - last.false_alarm_rate()) * (counts.recall() + last.recall()) / 2;
    last = counts;
  }
  return area;
}

double average_precision(std::span<const CurvePoint> curve) {
  double area = 0;
  Confusion last;
  for (const auto& [threshold, counts] : curve) {
    area += (counts.recall() - last.recall()) * counts.precision();
    last = counts;
  }
  return area;
}

Labels stratified_folds(const Classes& classes, const Labels& group, std::size_t folds, Random random) {
  using Counts = std::array<double, 2>;
  auto groups = members_of(group);
  random.shuffle(std::span(groups));
  std::ranges::stable_sort(groups, std::greater(), [](const auto& members) { return members.size(); });
  Counts all{1, 1};
  for (const std::uint8_t one : classes) ++all.at(one);
  std::vector<Counts> filled(folds);
  Labels fold_of(classes.size());
  for (const auto& members : groups) {
    Counts own{};
    for (const std::int32_t item : members) ++own.at(classes[item]);
    // This least raises the sum of the squares of the folds' shares of each class.
    const auto fold = std::ranges::min_element(filled, {}, [&](const Counts& has) {
      return has[0] * own[0] / (all[0] * all[0]) + has[1] * own[1] / (all[1] * all[1]);
    });
    *fold = {(*fold)[0] + own[0], (*fold)[1] + own[1]};
    for (const std::int32_t item : members) fold_of[item] = static_cast<std::int32_t>(fold - filled.begin());
  }
  return fold_of;
}

}  // namespace vl
