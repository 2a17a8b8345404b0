#pragma once

#include <cstddef>
#include <cstdint>

// Vector kernels over one token's row. Sizes are multiples of 64.
namespace vl {

struct Range {
  float low = 0;
  float high = 0;
};

/// out = (row - offset) * factor, element by element. The range that is returned includes zero.
Range shift_and_scale(const float* row, const float* offset, const float* factor, std::size_t size, float* out);

/// out = round(row * factor) + zero, clamped to a byte.
void round_to_bytes(const float* row, std::size_t size, float factor, int zero, std::uint8_t* out);

struct Rescaling {
  const float* column_scale;
  const float* column_sum;
  const float* bias;
};

/// out = (sums - zero * column_sum) * row_scale * column_scale + bias, then a rough GELU if asked. `out` may be `sums`.
void rescale(const std::int32_t* sums, std::size_t size, float row_scale, float zero, const Rescaling& columns,
             bool with_gelu, float* out);

void add_bias(float* row, const float* bias, std::size_t size, bool with_gelu);

/// row = LayerNorm(row + addend) * gain + shift
void add_and_normalize(float* row, const float* addend, const float* gain, const float* shift, std::size_t size,
                       float epsilon);

void narrow_to_bf16(const float* values, std::size_t size, std::uint16_t* out);
void widen_from_bf16(const std::uint16_t* values, std::size_t size, float* out);

}  // namespace vl
