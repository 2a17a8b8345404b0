#include "linalg/narrow_product.hpp"

#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/narrow_product.cpp"
#include <hwy/foreach_target.h>

#include "linalg/vector_math-inl.hpp"

// A panel holds the weights of two vectors' worth of outputs. For each block it has the strands' starting sums,
// which cancel the centre, and then 16 steps of four inputs per output.

HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {
namespace {

constexpr std::size_t kRows = NarrowProduct::kRowStep;
constexpr std::size_t kBlock = NarrowProduct::kBlock;
constexpr std::size_t kVectorBytes = 4 * kLanes;
constexpr std::size_t kStepBytes = 2 * kVectorBytes;
constexpr std::size_t kBlockBytes = (1 + kBlock / 4) * kStepBytes;
constexpr Shorts kShorts;
constexpr hn::Repartition<std::int8_t, Ints> kSigned;
constexpr hn::Repartition<std::uint8_t, Ints> kUnsigned;
using ShortVector = hn::Vec<decltype(kShorts)>;

template <bool kFirst>
HWY_INLINE void add_block(const std::uint8_t* rows, std::size_t inputs, const std::int8_t* block, std::int32_t* result,
                          std::size_t outputs) {
  ShortVector sums[kRows][2];
  for (auto& row : sums) {
    for (std::size_t v = 0; v < 2; ++v) row[v] = hn::BitCast(kShorts, hn::Load(kSigned, block + v * kVectorBytes));
  }
  HWY_UNROLL(16)
  for (std::size_t step = 0; step < kBlock / 4; ++step) {
    block += kStepBytes;
    const hn::Vec<decltype(kSigned)> weights[] = {hn::Load(kSigned, block), hn::Load(kSigned, block + kVectorBytes)};
    // Four products and then their four sums keep more of the vector units busy than strict alternation does.
    HWY_UNROLL(2)
    for (std::size_t pair = 0; pair < kRows; pair += 2) {
      ShortVector products[4];
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < 4; ++i) {
        std::int32_t four = 0;
        std::memcpy(&four, rows + (pair + i / 2) * inputs + 4 * step, sizeof four);
        products[i] =
            hn::SatWidenMulPairwiseAdd(kShorts, hn::BitCast(kUnsigned, hn::Set(Ints(), four)), weights[i % 2]);
        pin(products[i]);
      }
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < 4; ++i) {
        ShortVector& sum = sums[pair + i / 2][i % 2];
        sum = hn::Add(sum, products[i]);
        pin(sum);
      }
    }
  }
  HWY_UNROLL(4)
  for (std::size_t r = 0; r < kRows; ++r) {
    for (std::size_t v = 0; v < 2; ++v) {
      std::int32_t* total = result + r * outputs + v * kLanes;
      const IntVector wide = hn::WidenMulPairwiseAdd(Ints(), sums[r][v], hn::Set(kShorts, 1));
      hn::StoreU(kFirst ? wide : hn::Add(wide, hn::LoadU(Ints(), total)), Ints(), total);
    }
  }
}

}  // namespace

std::size_t panel_outputs() { return 2 * kLanes; }

void multiply_panels(const std::uint8_t* rows, std::size_t count, std::size_t inputs, const std::int8_t* panel,
                     std::size_t outputs, std::int32_t* result) {
  const std::size_t blocks = inputs / kBlock;
  for (std::size_t column = 0; column < outputs; column += 2 * kLanes, panel += blocks * kBlockBytes) {
    // The next panel is fetched a little at a time while this one is in use.
    const std::int8_t* ahead = panel + (column + 2 * kLanes < outputs ? blocks * kBlockBytes : 0);
    std::size_t fetched = 0;
    for (std::size_t row = 0; row < count; row += kRows) {
      const std::uint8_t* values = rows + row * inputs;
      alignas(64) std::int32_t totals[kRows][2 * kLanes];
      for (std::size_t b = 0; b < blocks; ++b) {
        for (int line = 0; line < 2 && fetched < blocks * kBlockBytes; ++line, fetched += 64) {
          __builtin_prefetch(ahead + fetched, 0, 2);
        }
        if (b == 0) {
          add_block<true>(values, inputs, panel, totals[0], 2 * kLanes);
        } else {
          add_block<false>(values + b * kBlock, inputs, panel + b * kBlockBytes, totals[0], 2 * kLanes);
        }
      }
      for (std::size_t r = 0; r < kRows; ++r) {
        for (std::size_t v = 0; v < 2 * kLanes; v += kLanes) {
          hn::StoreU(hn::Load(Ints(), totals[r] + v), Ints(), result + (row + r) * outputs + column + v);
        }
      }
    }
  }
}

float largest_strand_square(const float* values, std::size_t size, float centre) {
  FloatVector largest = splat(0);
  for (std::size_t block = 0; block < size; block += kBlock) {
    FloatVector sum = splat(0);
    for (std::size_t i = 0; i < kBlock; i += kLanes) {
      const FloatVector value = hn::Sub(load(values + block + i), splat(centre));
      sum = hn::MulAdd(value, value, sum);
    }
    sum = hn::Add(sum, hn::Reverse2(Floats(), sum));
    for (std::size_t width = 4; width < kLanes; width *= 2) {
      const auto across = hn::Xor(hn::Iota(Ints(), 0), hn::Set(Ints(), static_cast<int>(width)));
      sum = hn::Add(sum, hn::TableLookupLanes(sum, hn::IndicesFromVec(Floats(), across)));
    }
    largest = hn::Max(largest, sum);
  }
  return hn::ReduceMax(Floats(), largest);
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vl {

HWY_EXPORT(panel_outputs);
HWY_EXPORT(multiply_panels);
HWY_EXPORT(largest_strand_square);

NarrowProduct::NarrowProduct(const Grid<std::int8_t>& weights, int centre)
    : outputs_(weights.rows()), inputs_(weights.columns()), panels_(outputs_ * (inputs_ + 4 * inputs_ / kBlock)) {
  const std::size_t width = HWY_DYNAMIC_DISPATCH(panel_outputs)();
  std::int8_t* block = panels_.data();
  for (std::size_t first = 0; first < outputs_; first += width) {
    for (std::size_t start = 0; start < inputs_; start += kBlock, block += (4 + kBlock) * width) {
      for (std::size_t output = 0; output < width; ++output) {
        // These wrap around, and the products that follow wrap back.
        std::uint16_t cancel[2] = {};
        for (std::size_t i = 0; i < kBlock; i += 4) {
          const std::int8_t* four = &weights(first + output, start + i);
          std::memcpy(block + (4 + i) * width + 4 * output, four, 4);
          cancel[0] -= centre * (four[0] + four[1]);
          cancel[1] -= centre * (four[2] + four[3]);
        }
        std::memcpy(block + 4 * output, cancel, 4);
      }
    }
  }
}

void NarrowProduct::multiply(const std::uint8_t* rows, std::size_t count, std::int32_t* result) const {
  HWY_DYNAMIC_DISPATCH(multiply_panels)(rows, count, inputs_, panels_.data(), outputs_, result);
}

float largest_strand_norm(const float* values, std::size_t size, float centre) {
  return std::sqrt(HWY_DYNAMIC_DISPATCH(largest_strand_square)(values, size, centre));
}

}  // namespace vl
#endif
