#include "pairs/sieve.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "stats/summary.hpp"

namespace vl {

Sieve::Sieve(std::span<const double> sample, double level) {
  const double margin = 6 * std::sqrt(level * (1 - level) / static_cast<double>(sample.size()));
  low_ = static_cast<float>(vl::quantile(sample, std::max(0.0, level - margin)));
  high_ = static_cast<float>(vl::quantile(sample, std::min(1.0, level + margin)));
}

void Sieve::add(std::span<const float> values) {
  size_ += values.size();
  if (std::isinf(low_)) {
    inside_.insert(inside_.end(), values.begin(), values.end());
    return;
  }
  const float low = low_;
  const float high = high_;
  // Counting vectorises, and most short runs hold nothing to keep.
  constexpr std::size_t kRun = 16;
  for (std::size_t first = 0; first < values.size(); first += kRun) {
    const auto run = values.subspan(first, std::min(kRun, values.size() - first));
    int to_low = 0;
    int above_high = 0;
    int within = 0;
    for (const float value : run) {
      to_low += value <= low ? 1 : 0;
      above_high += value > high ? 1 : 0;
      within += static_cast<int>(value > low) & static_cast<int>(value < high);
    }
    to_low_ += to_low;
    above_high_ += above_high;
    if (within > 0)
      std::ranges::copy_if(run, std::back_inserter(inside_), [&](float value) {
        return static_cast<int>(value > low) + static_cast<int>(value < high) == 2;
      });
  }
}

void Sieve::add(const Sieve& other) {
  size_ += other.size_;
  to_low_ += other.to_low_;
  above_high_ += other.above_high_;
  inside_.insert(inside_.end(), other.inside_.begin(), other.inside_.end());
}

double Sieve::quantile(double level) {
  if (size_ == 0) return NAN;
  const auto at_rank = [&](std::size_t rank) -> double {
    if (rank < to_low_) return low_;
    if (rank - to_low_ >= inside_.size()) return high_;
    hwy::VQSelect(inside_.data(), inside_.size(), rank - to_low_, hwy::SortAscending());
    return inside_[rank - to_low_];
  };
  const double position = level * static_cast<double>(size_ - 1);
  const auto rank = static_cast<std::size_t>(position);
  return position == std::floor(position)
             ? at_rank(rank)
             : std::lerp(at_rank(rank), at_rank(rank + 1), position - std::floor(position));
}

std::size_t Sieve::count_above(double threshold) const {
  const std::size_t at_high = size_ - to_low_ - above_high_ - inside_.size();
  return above_high_ + (high_ > threshold ? at_high : 0) +
         std::ranges::count_if(inside_, [&](float value) { return value > threshold; });
}

}  // namespace vl
