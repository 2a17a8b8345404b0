#include "neighbors/blocks.hpp"

namespace vl {

Matrix unit_slice(const Matrix& vectors, std::size_t first, std::size_t rows) {
  Matrix slice(rows, vectors.columns());
  std::copy_n(&vectors(first, 0), std::min(rows, vectors.rows() - first) * vectors.columns(), slice.data());
  return unit_rows(std::move(slice));
}

void collect(std::span<const float> scores, std::size_t first, std::span<float> best, std::span<std::int32_t> index) {
  constexpr std::size_t kRun = 16;
  for (std::size_t start = 0; start < scores.size(); start += kRun) {
    const auto run = scores.subspan(start, std::min(kRun, scores.size() - start));
    // Most runs hold nothing better, and this test vectorises.
    int better = 0;
    const float worst = best.back();
    for (const float score : run) better += score > worst ? 1 : 0;
    for (std::size_t i = 0; better > 0 && i < run.size(); ++i)
      offer(run[i], static_cast<std::int32_t>(first + start + i), best, index);
  }
}

}  // namespace vl
