#include "analyses/drift/pair_sample.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace vl::drift {
namespace {

// These bound the memory, and the pairs that each permutation visits.
constexpr std::size_t kMostSongs = 3500;
constexpr std::size_t kMostOfAGroup = 400;

}  // namespace

PairSample::PairSample(std::span<const Reading> readings, std::uint64_t seed) : place_(readings.size(), -1) {
  Labels group;
  for (const Reading& reading : readings) group.push_back(reading.group);
  auto members = members_of(group);
  Random random(seed, "pair sample");
  for (auto& list : members) random.shuffle(std::span(list));
  for (std::size_t round = 0; round < kMostOfAGroup && songs_.size() < kMostSongs; ++round) {
    for (const auto& list : members) {
      if (round < list.size()) songs_.push_back(list[round]);
    }
  }
  std::ranges::sort(songs_);
  for (const std::int32_t i : indices(size())) place_[songs_[i]] = i;
  pairs_.resize(size() * (size() - 1) / 2);
}

PairObserver PairSample::collector(Measure measure, float weight) {
  return [this, measure, weight](std::int32_t song, Songs others, std::span<const float> values) {
    const std::int32_t i = place_[song];
    for (std::size_t n = 0; n < others.size() && i >= 0; ++n) {
      const std::int32_t j = place_[others[n]];
      if (j >= 0) row(std::max(i, j))[std::min(i, j)][measure] += weight * values[n];
    }
  };
}

std::array<double, kMeasures> PairSample::deviations() const {
  std::array<double, kMeasures> sums{};
  std::array<double, kMeasures> squares{};
  for (const PerMeasure& pair : pairs_) {
    for (std::size_t m = 0; m < kMeasures; ++m) {
      sums[m] += pair[m];
      squares[m] += static_cast<double>(pair[m]) * pair[m];
    }
  }
  const auto count = static_cast<double>(pairs_.size());
  for (std::size_t m = 0; m < kMeasures; ++m)
    squares[m] = std::sqrt(std::max(1e-12, squares[m] / count - std::pow(sums[m] / count, 2)));
  return squares;
}

}  // namespace vl::drift
