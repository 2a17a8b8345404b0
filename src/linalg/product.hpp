#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/matrix.hpp"

namespace vl {

/// Products always take this many rows, so that a row's sums are ordered alike whatever rows are beside it.
inline constexpr std::size_t kTileRows = 64;

enum class Element : std::uint8_t { fp32, bf16, int8 };

[[nodiscard]] bool has_bf16_instructions();
[[nodiscard]] bool has_matrix_instructions();
/// Whether the CPU sums 8-bit products straight into 32 bits (VNNI or AMX).
[[nodiscard]] bool has_int8_instructions();

/// tile x weights^T on oneDNN, with the weights packed once. It runs on the calling thread; threads may share it.
///
/// fp32 and bf16 give float results. For int8, tiles are unsigned, weights signed and results int32.
class TileProduct {
 public:
  /// `weights` is outputs x inputs, row-major.
  TileProduct(Element element, const void* weights, std::size_t outputs, std::size_t inputs);

  /// `tile` is kTileRows x inputs, and `result` kTileRows x outputs.
  void multiply(const void* tile, void* result) const;

 private:
  struct Packed;
  std::shared_ptr<const Packed> packed_;
};

}  // namespace vl
