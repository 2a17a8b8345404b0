#pragma once

#include <cstddef>
#include <cstdint>

#include "core/matrix.hpp"

namespace vl {

/// An exact 8-bit product for CPUs that cannot sum 8-bit products into 32 bits, such as those with AVX2 alone.
///
/// The usual kernel there widens after every multiplication, which takes a second multiplier. This one keeps sums
/// in 16 bits for a block of 64 inputs, and so runs nearly twice as fast. A block has two such sums, or *strands*:
/// inputs 0, 1, 4, 5, ... and inputs 2, 3, 6, 7, ... The caller keeps them from overflowing:
///
/// - in every strand, norm(row - centre) * norm(weights) <= kStrandLimit, which bounds the sum by Cauchy-Schwarz;
/// - weights 2i and 2i + 1 of one output sum to at most kPairLimit in size.
class NarrowProduct {
 public:
  static constexpr std::size_t kBlock = 64;
  static constexpr std::size_t kRowStep = 4;
  static constexpr float kStrandLimit = 32767;
  static constexpr float kPairLimit = 128;
  /// The most that rounding can add to the norm of a strand: half a step for each of its 32 values.
  static constexpr float kRoundingSlack = 2.84F;

  /// `inputs` must be a multiple of kBlock, and `outputs` of 32.
  NarrowProduct(const Grid<std::int8_t>& weights, int centre);

  /// result = (rows - centre) x weights^T. Both arrays must have room for `count` rounded up to kRowStep.
  void multiply(const std::uint8_t* rows, std::size_t count, std::int32_t* result) const;

 private:
  std::size_t outputs_;
  std::size_t inputs_;
  Buffer<std::int8_t> panels_;
};

/// The largest Euclidean norm of any strand of `values - centre`. `size` is a multiple of the block.
[[nodiscard]] float largest_strand_norm(const float* values, std::size_t size, float centre);

}  // namespace vl
