#include "linalg/byte_product.hpp"

#include <algorithm>
#include <numeric>

namespace vl {

Int8Kernel best_int8_kernel() {
  if (!has_int8_instructions()) return Int8Kernel::narrow;
  return QuadProduct::is_native() && !has_matrix_instructions() ? Int8Kernel::quad : Int8Kernel::wide;
}

ByteProduct::ByteProduct(const Grid<std::int8_t>& weights, int centre, Int8Kernel kernel) {
  if (kernel == Int8Kernel::narrow) {
    narrow_.emplace(weights, centre);
    return;
  }
  if (kernel == Int8Kernel::quad) {
    quad_.emplace(weights, centre);
    return;
  }
  wide_.emplace(Element::int8, weights.data(), weights.rows(), weights.columns());
  for (std::size_t o = 0; o < weights.rows() && centre != 0; ++o)
    excess_.push_back(centre * std::accumulate(weights.row(o).begin(), weights.row(o).end(), 0));
}

void ByteProduct::multiply(const std::uint8_t* rows, std::size_t count, std::int32_t* result) const {
  if (narrow_) narrow_->multiply(rows, count, result);
  if (quad_) quad_->multiply(rows, count, result);
  if (wide_) wide_->multiply(rows, result);
  for (std::size_t r = 0; r < count; ++r, result += excess_.size())
    std::ranges::transform(std::span(result, excess_.size()), excess_, result, std::minus());
}

}  // namespace vl
