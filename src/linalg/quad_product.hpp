#pragma once

#include <cstddef>
#include <cstdint>

#include "core/matrix.hpp"

namespace vl {

/// An exact 8-bit product for CPUs that sum four products into 32 bits in one instruction (AVX-512 VNNI).
///
/// oneDNN's inner loop is as fast, but it plans every call, and multiplies the unused rows of a tile.
class QuadProduct {
 public:
  static constexpr std::size_t kRowStep = 8;

  /// Whether this CPU has that instruction. Elsewhere the product is right, but slow.
  [[nodiscard]] static bool is_native();

  /// `inputs` must be a multiple of 4, and `outputs` of 32.
  QuadProduct(const Grid<std::int8_t>& weights, int centre);

  /// result = (rows - centre) x weights^T. Both arrays must have room for `count` rounded up to kRowStep.
  void multiply(const std::uint8_t* rows, std::size_t count, std::int32_t* result) const;

 private:
  std::size_t outputs_;
  std::size_t inputs_;
  Buffer<std::int8_t> panels_;
};

}  // namespace vl
