#include "classify/tfidf.hpp"

#include <cmath>

namespace vl {

Tfidf::Tfidf(const Sparse& counts, std::span<const std::int32_t> rows) : terms_(counts.columns()) {
  for (const std::int32_t row : rows) {
    for (const auto& entry : counts.row(row)) ++terms_[entry.index].value;
  }
  for (auto& term : terms_) {
    if (term.value > 0)
      term = {static_cast<std::int32_t>(columns_++),
              std::log(static_cast<float>(1 + rows.size()) / (1 + term.value)) + 1};
  }
}

void Tfidf::append(std::span<const Sparse::Entry> counts, std::size_t first, SparseRow& row) const {
  const std::size_t start = row.size();
  float square = 0;
  for (const auto& [term, count] : counts) {
    const float weight = count * terms_[term].value;
    if (weight > 0) row.push_back({static_cast<std::int32_t>(first + terms_[term].index), weight});
    square += weight * weight;
  }
  for (auto& entry : std::span(row).subspan(start)) entry.value /= std::sqrt(square);
}

}  // namespace vl
