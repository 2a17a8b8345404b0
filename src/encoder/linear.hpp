#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/matrix.hpp"
#include "linalg/byte_product.hpp"

namespace vl {

struct LinearWeights {
  /// outputs x inputs
  Matrix weights;
  Buffer<float> bias;
  bool ends_in_gelu = false;
  /// The inputs come from a GELU, so most are near zero and none is far below it.
  bool follows_gelu = false;
};

/// rows x weights^T + bias, in some precision. A row's result never depends on the other rows.
class Linear {
 public:
  Linear() = default;
  Linear(const Linear&) = delete;
  Linear& operator=(const Linear&) = delete;
  virtual ~Linear() = default;

  /// `count` is at most kTileRows, and both arrays have room for that many rows.
  virtual void apply(const float* rows, std::size_t count, float* result) const = 0;

  /// This and then `next`, which has the same precision. `between` is room for the first result.
  virtual void apply_with(const Linear& next, const float* rows, std::size_t count, float* between,
                          float* result) const {
    apply(rows, count, between);
    next.apply(between, count, result);
  }
};

[[nodiscard]] std::unique_ptr<Linear> make_fp32_linear(const LinearWeights& layer);

/// Where the CPU has no bf16 instructions, it rounds alike and multiplies in fp32.
[[nodiscard]] std::unique_ptr<Linear> make_bf16_linear(const LinearWeights& layer);

/// Scales weights per output and inputs per row. `typical` holds example inputs, which show the channels to tame.
[[nodiscard]] std::unique_ptr<Linear> make_int8_linear(const LinearWeights& layer, const Matrix& typical,
                                                       Int8Kernel kernel);

}  // namespace vl
