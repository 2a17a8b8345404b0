#include "linalg/quad_product.hpp"

#include <cstring>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/quad_product.cpp"
#include <hwy/foreach_target.h>

#include "linalg/vector_math-inl.hpp"

// A panel holds the weights of two vectors' worth of outputs: their starting sums, which cancel the centre, and then
// steps of four inputs per output.

HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {
namespace {

constexpr std::size_t kRows = QuadProduct::kRowStep;
constexpr std::size_t kVectorBytes = 4 * kLanes;
constexpr std::size_t kStepBytes = 2 * kVectorBytes;
constexpr hn::Repartition<std::int8_t, Ints> kSigned;
constexpr hn::Repartition<std::uint8_t, Ints> kUnsigned;

/// Meanwhile it fetches an eighth of a panel from `ahead`.
HWY_INLINE void multiply_rows(const std::uint8_t* rows, std::size_t inputs, const std::int8_t* panel,
                              const std::int8_t* ahead, std::int32_t* result, std::size_t outputs) {
  IntVector sums[kRows][2];
  HWY_UNROLL(8)
  for (auto& row : sums) {
    for (std::size_t v = 0; v < 2; ++v) row[v] = hn::BitCast(Ints(), hn::Load(kSigned, panel + v * kVectorBytes));
  }
  for (std::size_t i = 0; i < inputs; i += 4, ahead += kStepBytes / kRows) {
    panel += kStepBytes;
    __builtin_prefetch(ahead, 0, 2);
    const hn::Vec<decltype(kSigned)> weights[] = {hn::Load(kSigned, panel), hn::Load(kSigned, panel + kVectorBytes)};
    HWY_UNROLL(8)
    for (std::size_t r = 0; r < kRows; ++r) {
      std::int32_t four = 0;
      std::memcpy(&four, rows + r * inputs + i, sizeof four);
      const auto values = hn::BitCast(kUnsigned, hn::Set(Ints(), four));
      for (std::size_t v = 0; v < 2; ++v) {
        sums[r][v] = hn::SumOfMulQuadAccumulate(Ints(), values, weights[v], sums[r][v]);
        pin(sums[r][v]);
      }
    }
  }
  HWY_UNROLL(8)
  for (std::size_t r = 0; r < kRows; ++r) {
    for (std::size_t v = 0; v < 2; ++v) hn::StoreU(sums[r][v], Ints(), result + r * outputs + v * kLanes);
  }
}

}  // namespace

std::size_t quad_panel_outputs() { return 2 * kLanes; }

void multiply_quads(const std::uint8_t* rows, std::size_t count, std::size_t inputs, const std::int8_t* panel,
                    std::size_t outputs, std::int32_t* result) {
  const std::size_t panel_bytes = (1 + inputs / 4) * kStepBytes;
  for (std::size_t column = 0; column < outputs; column += 2 * kLanes, panel += panel_bytes) {
    const std::int8_t* next = panel + (column + 2 * kLanes < outputs ? panel_bytes : 0);
    for (std::size_t row = 0; row < count; row += kRows) {
      multiply_rows(rows + row * inputs, inputs, panel, next + row / kRows % kRows * (panel_bytes / kRows),
                    result + row * outputs + column, outputs);
    }
  }
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vl {

HWY_EXPORT(quad_panel_outputs);
HWY_EXPORT(multiply_quads);

bool QuadProduct::is_native() { return (hwy::SupportedTargets() & HWY_TARGETS & HWY_AVX3_DL) != 0; }

QuadProduct::QuadProduct(const Grid<std::int8_t>& weights, int centre)
    : outputs_(weights.rows()), inputs_(weights.columns()), panels_(outputs_ * (4 + inputs_)) {
  const std::size_t width = HWY_DYNAMIC_DISPATCH(quad_panel_outputs)();
  for (std::size_t output = 0; output < outputs_; ++output) {
    std::int8_t* first = &panels_[output / width * width * (4 + inputs_) + output % width * 4];
    const auto row = weights.row(output);
    const std::int32_t cancel = -centre * std::accumulate(row.begin(), row.end(), 0);
    std::memcpy(first, &cancel, 4);
    for (std::size_t i = 0; i < inputs_; i += 4) std::memcpy(first + (4 + i) * width, &row[i], 4);
  }
}

void QuadProduct::multiply(const std::uint8_t* rows, std::size_t count, std::int32_t* result) const {
  HWY_DYNAMIC_DISPATCH(multiply_quads)(rows, count, inputs_, panels_.data(), outputs_, result);
}

}  // namespace vl
#endif
