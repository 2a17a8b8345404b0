#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/matrix.hpp"
#include "core/random.hpp"

// The word embedding association test. Words are rows of `vectors`.
namespace vl {

using Rows = std::span<const std::int32_t>;

struct Effect {
  double score = NAN;
  double size = NAN;
};

/// With one target set, SC-WEAT: the sum of its associations, and their mean over their sample deviation. With two,
/// WEAT: the difference of the sums, and that of the means over the sample deviation of all.
[[nodiscard]] Effect effect_of(std::span<const double> associations, std::span<const double> rivals = {});

/// Two attribute sets, such as male and female words. Positive leans to the first.
class Attributes {
 public:
  Attributes(const Matrix& vectors, Rows first, Rows second);

  /// Each word's mean cosine to the first set, less that to the second.
  [[nodiscard]] std::vector<double> associations(Rows words) const;
  /// Deals the attribute words out anew or, with rivals, the target words.
  [[nodiscard]] double permutation_p(Rows targets, Rows rivals, std::size_t draws, Random random) const;
  /// Replaces each target word by one about as common. Rows must be in order of frequency. NaN with too few others.
  [[nodiscard]] double frequency_p(Rows targets, Rows rivals, std::size_t draws, Random random) const;

 private:
  [[nodiscard]] std::vector<double> cosines(std::int32_t word) const;

  const Matrix* vectors_;
  /// The first set, then the second.
  std::vector<std::int32_t> rows_;
  std::size_t first_size_;
};

}  // namespace vl
