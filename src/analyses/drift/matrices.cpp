#include <algorithm>

#include "analyses/drift/comparison.hpp"

namespace vl::drift {
namespace {

using Cells = Grid<double>;

Cells scaled(Cells matrix) {
  double low = NAN;
  double high = NAN;
  for (const double value : matrix.values()) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  for (double& value : matrix.values()) value = (value - low) / (high > low ? high - low : 1);
  return matrix;
}

void add_to(Cells& sum, const Cells& more, double weight = 1) {
  if (sum.rows() == 0) sum = Cells(more.rows(), more.columns());
  for (std::size_t i = 0; i < sum.values().size(); ++i) sum.values()[i] += weight * more.values()[i];
}

class MatrixTable {
 public:
  explicit MatrixTable(const Groups& groups) : groups_(&groups), table_(info().table("drift.matrix")) {}

  void add(const Part& part, const char* statistic, const Cells& values, const Cells* errors = nullptr) {
    const Cells unit = scaled(values);
    const std::vector<Group>& all = groups_->all;
    const auto unseen = [](const Group& group) {
      return 1 - static_cast<double>(group.songs.size()) / static_cast<double>(group.available);
    };
    for (std::size_t a = 0; a < all.size(); ++a) {
      for (std::size_t b = 0; b < all.size(); ++b) {
        const double error = errors != nullptr && groups_->is_sampled
                                 ? (*errors)(a, b) * std::sqrt(std::max(unseen(all[a]), unseen(all[b])))
                                 : NAN;
        table_.add_row({kMeasureNames.at(part.measure), part.model, part.variant, statistic, all[a].name, all[b].name,
                        values(a, b), unit(a, b), error});
      }
    }
  }

  [[nodiscard]] Table take() { return std::move(table_); }

 private:
  const Groups* groups_;
  Table table_;
};

}  // namespace

double mean_across(const Grid<double>& matrix, std::size_t group) {
  std::vector<double> others(matrix.row(group).begin(), matrix.row(group).end());
  others.erase(others.begin() + static_cast<std::ptrdiff_t>(group));
  return mean(others);
}

Table combine_matrices(Comparison& comparison, const std::array<double, kMeasures>& deviations) {
  MatrixTable table(comparison.groups);
  for (const auto& [name, statistic] : {std::pair{"mean", &GroupMatrices::mean},
                                        {"median", &GroupMatrices::median},
                                        {"share", &GroupMatrices::share}}) {
    const bool is_mean = statistic == &GroupMatrices::mean;
    std::array<Cells, kMeasures + 1> sums;
    for (const Part& part : comparison.parts) {
      table.add(part, name, part.matrices.*statistic, is_mean ? &part.matrices.error : nullptr);
      for (const Measure measure : {part.measure, kCombined})
        add_to(sums.at(measure), scaled(part.matrices.*statistic));
    }
    for (std::size_t m = 0; m < sums.size(); ++m) {
      table.add({.measure = static_cast<Measure>(m)}, name, sums.at(m));
      if (is_mean) comparison.shown.at(m) = scaled(sums.at(m));
    }
  }
  for (const Part& part : comparison.parts)
    add_to(comparison.means.at(part.measure), part.matrices.mean,
           1 / static_cast<double>(std::ranges::count(comparison.parts, part.measure, &Part::measure)));
  comparison.means[kCombined] = comparison.shown[kCombined];
  if (comparison.expected[0].rows() == 0) return table.take();

  for (std::size_t m = 0; m < kMeasures; ++m) {
    comparison.excess.at(m) = comparison.means.at(m);
    add_to(comparison.excess.at(m), comparison.expected.at(m), -1);
    add_to(comparison.excess[kCombined], comparison.excess.at(m), 1 / deviations.at(m) / double{kMeasures});
  }
  for (std::size_t m = 0; m <= kMeasures; ++m)
    table.add({.measure = static_cast<Measure>(m)}, "excess", comparison.excess.at(m));
  comparison.shown = comparison.excess;
  return table.take();
}

}  // namespace vl::drift
