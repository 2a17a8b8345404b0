#pragma once

#include <optional>
#include <vector>

#include "linalg/narrow_product.hpp"
#include "linalg/product.hpp"
#include "linalg/quad_product.hpp"

namespace vl {

/// `wide` is oneDNN's.
enum class Int8Kernel : std::uint8_t { wide, quad, narrow };

/// The fastest on this CPU.
[[nodiscard]] Int8Kernel best_int8_kernel();

/// (rows - centre) x weights^T, exactly, on any kernel. For the narrow one, the caller keeps to NarrowProduct's
/// limits.
class ByteProduct {
 public:
  ByteProduct(const Grid<std::int8_t>& weights, int centre, Int8Kernel kernel);

  /// `count` is at most kTileRows, and both arrays have room for that many rows.
  void multiply(const std::uint8_t* rows, std::size_t count, std::int32_t* result) const;

 private:
  std::optional<NarrowProduct> narrow_;
  std::optional<QuadProduct> quad_;
  std::optional<TileProduct> wide_;
  /// What the centre adds to each output of the wide kernel.
  std::vector<std::int32_t> excess_;
};

}  // namespace vl
