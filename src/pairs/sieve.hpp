#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace vl {

/// Gives an exact quantile of a stream while it keeps only the values near it. The others are counted.
class Sieve {
 public:
  /// Keeps everything.
  Sieve() = default;
  /// Keeps what lies within six standard errors of that quantile of a random sample. If the true one lies beyond,
  /// which is a two in a billion chance, the edge stands for it.
  Sieve(std::span<const double> sample, double level);

  void add(std::span<const float> values);
  /// Of a copy of this sieve's empty self.
  void add(const Sieve& other);
  /// Interpolates as NumPy does. NaN if it is empty.
  [[nodiscard]] double quantile(double level);
  /// For a threshold that `quantile` gave.
  [[nodiscard]] std::size_t count_above(double threshold) const;
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  float low_ = -INFINITY;
  float high_ = INFINITY;
  std::size_t size_ = 0;
  /// Ties at the edges are only counted, since whole numbers have many.
  std::size_t to_low_ = 0;
  std::size_t above_high_ = 0;
  std::vector<float> inside_;
};

}  // namespace vl
