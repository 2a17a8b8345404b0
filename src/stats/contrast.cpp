#include "stats/contrast.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/groups.hpp"
#include "stats/resample.hpp"

namespace vl {
namespace {

constexpr std::size_t kMostBands = 20;
constexpr std::size_t kSmallestBand = 50;

/// A unit's terms of the least-squares slope of value on membership.
struct Terms {
  double cross = 0;
  double square = 0;
};

void remove_trend(std::span<double> values, std::span<const double> confound) {
  const double centre = mean(values);
  const double middle = mean(confound);
  double cross = 0;
  double square = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    cross += (confound[i] - middle) * (values[i] - centre);
    square += (confound[i] - middle) * (confound[i] - middle);
  }
  const double slope = square < 1e-12 ? 0 : cross / square;
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= centre + slope * (confound[i] - middle);
}

std::vector<Terms> terms_by_unit(std::span<const Observation> observations) {
  std::vector<Observation> sorted(observations.begin(), observations.end());
  std::ranges::stable_sort(sorted, {}, [](const Observation& one) { return std::pair(one.stratum, one.confound); });
  std::vector<double> values;
  std::vector<double> membership;
  std::vector<double> confound;
  Labels units;
  for (const Observation& one : sorted) {
    values.push_back(one.value);
    membership.push_back(one.in_group ? 1 : 0);
    confound.push_back(one.confound);
    units.push_back(one.unit);
  }
  const std::size_t band = std::max(kSmallestBand, sorted.size() / kMostBands);
  for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    const std::size_t last =
        std::ranges::upper_bound(sorted, sorted[begin].stratum, {}, &Observation::stratum) - sorted.begin();
    end = begin + 2 * band > last ? last : begin + band;
    while (end < last && confound[end] == confound[end - 1]) ++end;
    for (auto* column : {&values, &membership}) {
      remove_trend(std::span(*column).subspan(begin, end - begin), std::span(confound).subspan(begin, end - begin));
    }
  }
  units = numbered_by_size(units);
  std::vector<Terms> terms(count_groups(units));
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    terms[units[i]].cross += membership[i] * values[i];
    terms[units[i]].square += membership[i] * membership[i];
  }
  return terms;
}

template <class Pick>
Terms sum_terms(std::size_t count, const Pick& pick) {
  Terms sum;
  for (std::size_t i = 0; i < count; ++i) {
    const Terms term = pick(i);
    sum.cross += term.cross;
    sum.square += term.square;
  }
  return sum;
}

}  // namespace

Contrast contrast(std::span<const Observation> observations, std::size_t draws, Random random) {
  std::array<std::vector<double>, 2> values;
  std::array<std::set<std::int32_t>, 2> units;
  for (const Observation& one : observations) {
    values.at(one.in_group ? 1 : 0).push_back(one.value);
    if (auto& seen = units.at(one.in_group ? 1 : 0); seen.size() < kFewestUnits) seen.insert(one.unit);
  }
  Contrast result{.group_mean = mean(values[1]), .other_mean = mean(values[0])};
  if (std::min(units[0].size(), units[1].size()) < kFewestUnits) {
    result.note = "too few to compare";
    return result;
  }
  double squares = 0;
  for (const auto& side : values) squares += std::pow(sample_deviation(side), 2) * static_cast<double>(side.size() - 1);
  const double deviation = std::sqrt(squares / static_cast<double>(observations.size() - 2));
  const std::vector<Terms> terms = terms_by_unit(observations);
  const Terms observed = sum_terms(terms.size(), [&](std::size_t i) { return terms[i]; });
  if (deviation < 1e-12 || observed.square < 1e-9) {
    result.note = "no variation to compare";
    return result;
  }

  std::vector<double> resampled;
  std::vector<double> null;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const Terms again = sum_terms(terms.size(), [&](std::size_t /*i*/) { return terms[random.below(terms.size())]; });
    if (again.square > 0) resampled.push_back(again.cross / again.square / deviation);
    null.push_back(sum_terms(terms.size(), [&](std::size_t i) {
                     return Terms{.cross = terms[i].cross * (static_cast<double>(random.below(2)) * 2 - 1)};
                   }).cross);
  }
  result.effect = observed.cross / observed.square / deviation;
  result.interval = central_interval(resampled);
  result.p_value = two_sided_p(observed.cross, null);
  return result;
}

}  // namespace vl
