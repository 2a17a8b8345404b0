#include "word2vec/weat.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "stats/summary.hpp"

namespace vl {
namespace {

double sum(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// The mean of the first `count` values less that of the others, if there are any.
double gap(std::span<const double> values, std::size_t count) {
  return mean(values.first(count)) - (count < values.size() ? mean(values.subspan(count)) : 0);
}

template <class T>
std::vector<T> joined(std::span<const T> a, std::span<const T> b) {
  std::vector<T> both(a.begin(), a.end());
  both.insert(both.end(), b.begin(), b.end());
  return both;
}

}  // namespace

Effect effect_of(std::span<const double> associations, std::span<const double> rivals) {
  const std::vector<double> all = joined(associations, rivals);
  return {.score = sum(associations) - sum(rivals), .size = gap(all, associations.size()) / sample_deviation(all)};
}

Attributes::Attributes(const Matrix& vectors, Rows first, Rows second)
    : vectors_(&vectors), rows_(joined(first, second)), first_size_(first.size()) {}

std::vector<double> Attributes::cosines(std::int32_t word) const {
  // In double precision, since an effect size divides small differences by a small spread.
  const auto product = [&](std::int32_t a, std::int32_t b) {
    const auto row = vectors_->row(a);
    return std::inner_product(row.begin(), row.end(), vectors_->row(b).begin(), 0.0, std::plus(),
                              std::multiplies<double>());
  };
  std::vector<double> values;
  for (const std::int32_t row : rows_)
    values.push_back(product(word, row) / std::sqrt(product(word, word) * product(row, row) + 1e-300));
  return values;
}

std::vector<double> Attributes::associations(Rows words) const {
  std::vector<double> values;
  for (const std::int32_t word : words) values.push_back(gap(cosines(word), first_size_));
  return values;
}

double Attributes::permutation_p(Rows targets, Rows rivals, std::size_t draws, Random random) const {
  std::vector<double> values =
      rivals.empty() ? std::vector<double>(rows_.size()) : associations(joined(targets, rivals));
  for (std::size_t t = 0; t < targets.size() && rivals.empty(); ++t)
    std::ranges::transform(values, cosines(targets[t]), values.begin(), std::plus());
  const std::size_t count = rivals.empty() ? first_size_ : targets.size();
  const double observed = gap(values, count);
  std::vector<double> null(draws);
  for (double& draw : null) {
    random.shuffle(std::span(values));
    draw = gap(values, count);
  }
  return two_sided_p(observed, null);
}

double Attributes::frequency_p(Rows targets, Rows rivals, std::size_t draws, Random random) const {
  constexpr std::size_t kMatches = 50;
  const std::vector<std::int32_t> words = joined(targets, rivals);
  std::set<std::int32_t> taken(words.begin(), words.end());
  taken.insert(rows_.begin(), rows_.end());
  const auto size = static_cast<std::int32_t>(vectors_->rows());
  if (vectors_->rows() < taken.size() + kMatches) return NAN;
  std::vector<std::vector<double>> matches;
  for (const std::int32_t word : words) {
    std::vector<std::int32_t> near;
    for (std::int32_t distance = 1; near.size() < kMatches; ++distance) {
      for (const std::int32_t row : {word - distance, word + distance}) {
        if (row >= 0 && row < size && !taken.contains(row)) near.push_back(row);
      }
    }
    matches.push_back(associations(near));
  }
  std::vector<double> values = associations(words);
  const double observed = gap(values, targets.size());
  std::vector<double> null(draws);
  for (double& draw : null) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = matches[i][random.below(matches[i].size())];
    draw = gap(values, targets.size());
  }
  return two_sided_p(observed, null, mean(null));
}

}  // namespace vl
