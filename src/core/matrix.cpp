#include "core/matrix.hpp"

#include <algorithm>
#include <cmath>

namespace vl {

void add_scaled(std::span<float> target, std::span<const float> source, float scale) {
  for (std::size_t i = 0; i < target.size(); ++i) target[i] += scale * source[i];
}

void normalize(std::span<float> vector) {
  const float length = std::sqrt(dot(vector, vector));
  if (length == 0) return;
  for (float& value : vector) value /= length;
}

Matrix unit_rows(Matrix matrix) {
  for (std::size_t i = 0; i < matrix.rows(); ++i) normalize(matrix.row(i));
  return matrix;
}

Matrix rows_at(const Matrix& matrix, std::span<const std::int32_t> rows) {
  Matrix picked(rows.size(), matrix.columns());
  for (std::size_t i = 0; i < rows.size(); ++i) std::ranges::copy(matrix.row(rows[i]), picked.row(i).begin());
  return picked;
}

Matrix mean_row(const Matrix& matrix) {
  std::vector<double> sum(matrix.columns());
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += matrix(i, j);
  }
  Matrix mean(1, sum.size());
  for (std::size_t j = 0; j < sum.size(); ++j) {
    mean(0, j) = static_cast<float>(sum[j] / static_cast<double>(matrix.rows()));
  }
  return mean;
}

void subtract_row(Matrix& matrix, std::span<const float> row) {
  for (std::size_t i = 0; i < matrix.rows(); ++i) add_scaled(matrix.row(i), row, -1);
}

}  // namespace vl
