#include <algorithm>
#include <cmath>
#include <numeric>

#include "analyses/drift/pair_sample.hpp"
#include "core/parallel.hpp"
#include "stats/resample.hpp"

// With Q the basis and S the sample's similarities, the null is the projection Q (Q' S Q) Q'.
namespace vl::drift {
namespace {

using Function = std::vector<double>;

double product(const Function& a, const Function& b, Songs songs) {
  double sum = 0;
  for (const std::int32_t song : songs) sum += a[song] * b[song];
  return sum;
}

/// The weightiest first, since a small sample takes only some.
std::vector<Function> functions_of_length(std::span<const Reading> readings) {
  const auto of = [&](const auto& value) {
    Function values;
    for (const Reading& reading : readings) values.push_back(static_cast<double>(value(reading)));
    return values;
  };
  const Function distinct = of([](const Reading& one) { return std::log1p(one.words_in_distinct_lines); });
  std::vector<Function> functions{Function(readings.size(), 1), distinct,
                                  of([](const Reading& one) { return std::log(one.portions.size()); }),
                                  of([](const Reading& one) { return std::log1p(one.words); })};
  for (const double level : {0.5, 0.15, 0.85}) {
    const double knot = quantile(distinct, level);
    functions.push_back(
        of([&](const Reading& one) { return std::max(0.0, std::log1p(one.words_in_distinct_lines) - knot); }));
  }
  functions.insert(functions.end(),
                   {of([](const Reading& one) { return one.portions.size() == 1; }),
                    of([](const Reading& one) { return 1 / static_cast<double>(one.portions.size()); }),
                    of([](const Reading& one) { return std::sqrt(std::min<std::size_t>(one.words, 2000)); })});
  return functions;
}

}  // namespace

LengthNull::LengthNull(std::span<const Reading> readings, const PairSample& sample) {
  constexpr std::size_t kSongsPerFunction = 10;
  const Songs songs = sample.songs();
  for (Function function : functions_of_length(readings)) {
    const double before = product(function, function, songs);
    for (const Function& earlier : basis_) {
      const double along = product(function, earlier, songs);
      for (std::size_t i = 0; i < function.size(); ++i) function[i] -= along * earlier[i];
    }
    const double square = product(function, function, songs);
    if (square <= 1e-9 * before || basis_.size() > 1 + songs.size() / kSongsPerFunction) continue;
    for (double& value : function) value /= std::sqrt(square);
    basis_.push_back(std::move(function));
  }
  const std::size_t size = basis_.size();
  Grid<double> at(songs.size(), size);
  for (std::size_t i = 0; i < songs.size(); ++i) {
    for (std::size_t k = 0; k < size; ++k) at(i, k) = basis_[k][songs[i]];
  }
  parallel_for(kMeasures, [&](std::size_t m) {
    Grid<double> times(songs.size(), size);
    for (std::size_t i = 0; i < songs.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const double value = sample.row(i)[j][m];
        for (std::size_t k = 0; k < size; ++k) times(i, k) += value * at(j, k);
        for (std::size_t k = 0; k < size; ++k) times(j, k) += value * at(i, k);
      }
    }
    weights_.at(m) = Grid<double>(size, size);
    for (std::size_t i = 0; i < songs.size(); ++i) {
      // A song's mean with the others stands in for its likeness to itself.
      const double own = times(i, 0) / at(i, 0) / static_cast<double>(songs.size() - 1);
      for (std::size_t k = 0; k < size * size; ++k)
        weights_.at(m).values()[k] += at(i, k / size) * (times(i, k % size) + own * at(i, k % size));
    }
  });
}

void LengthNull::subtract_from(PairSample& sample) const {
  std::vector<Function> at;
  for (const Function& function : basis_) at.push_back(gathered(function, sample.songs()));
  parallel_for(sample.size(), [&](std::size_t i) {
    for (std::size_t m = 0; m < kMeasures; ++m) {
      std::vector<double> expected(i);
      for (std::size_t l = 0; l < at.size(); ++l) {
        double weight = 0;
        for (std::size_t k = 0; k < at.size(); ++k) weight += at[k][i] * weights_.at(m)(k, l);
        for (std::size_t j = 0; j < i; ++j) expected[j] += weight * at[l][j];
      }
      for (std::size_t j = 0; j < i; ++j) sample.row(i)[j][m] -= static_cast<float>(expected[j]);
    }
  });
}

Grid<double> LengthNull::between_groups(Measure measure, std::span<const std::vector<std::int32_t>> groups) const {
  const std::size_t size = basis_.size();
  Grid<double> means(groups.size(), size);
  for (std::size_t i = 0; i < groups.size() * size; ++i)
    means.values()[i] = mean(gathered(basis_[i % size], groups[i / size]));
  Grid<double> expected(groups.size(), groups.size());
  for (std::size_t a = 0; a < groups.size(); ++a) {
    for (std::size_t k = 0; k < size * size; ++k) {
      const double weight = weights_.at(measure).values()[k];
      for (std::size_t b = 0; b < groups.size(); ++b) {
        // Within a group, no song is paired with itself.
        const auto count = static_cast<double>(groups[a].size());
        const double all = means(a, k / size) * means(b, k % size);
        expected(a, b) +=
            weight *
            (a != b ? all
                    : (count * all - product(basis_[k / size], basis_[k % size], groups[a]) / count) / (count - 1));
      }
    }
  }
  return expected;
}

double LengthNull::explains(std::span<const double> values, const PairSample& sample) const {
  double explained = 0;
  for (const Function& function : std::span(basis_).subspan(1))
    explained += std::pow(correlation(values, gathered(function, sample.songs())), 2);
  return explained;
}

}  // namespace vl::drift
