#pragma once

#include "classify/sparse.hpp"
#include "core/matrix.hpp"
#include "core/random.hpp"

namespace vl {

/// A score above zero means positive.
struct LinearModel {
  std::vector<float> weights;
  float bias = 0;

  [[nodiscard]] double score(std::span<const Sparse::Entry> row) const { return dot(row, weights) + bias; }
};

/// Hinge loss by dual coordinate descent, as in liblinear, where the bias is a feature like any other.
[[nodiscard]] LinearModel train_svm(const Examples& examples, double cost, Random random);

/// Multinomial, with add-one smoothing. Its score is the log odds.
[[nodiscard]] LinearModel train_naive_bayes(const Examples& examples);

/// Logistic regression on a few dense features, by Newton's method, with a unit normal prior on each weight. Its score
/// is the log odds.
[[nodiscard]] LinearModel train_logistic(const Matrix& features, const Classes& classes);

[[nodiscard]] double logistic(double log_odds);

}  // namespace vl
