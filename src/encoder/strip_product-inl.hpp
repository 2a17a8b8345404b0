// Included once per instruction set, as Highway requires.
#if defined(VL_STRIP_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VL_STRIP_PRODUCT_INL
#undef VL_STRIP_PRODUCT_INL
#else
#define VL_STRIP_PRODUCT_INL
#endif

#include "linalg/vector_math-inl.hpp"

// What attention needs alike for floats and for pairs of 16-bit integers.
HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {

HWY_INLINE FloatVector add_product(FloatVector sum, FloatVector a, FloatVector b) { return hn::MulAdd(a, b, sum); }

/// Each lane of `a` and `b` holds two 16-bit values.
HWY_INLINE IntVector add_product(IntVector sum, IntVector a, IntVector b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  // One instruction, with VNNI.
  IntVector unused = sum;
  sum = hn::ReorderWidenMulAccumulate(Ints(), hn::BitCast(Shorts(), a), hn::BitCast(Shorts(), b), sum, unused);
#else
  sum = hn::Add(sum, hn::WidenMulPairwiseAdd(Ints(), hn::BitCast(Shorts(), a), hn::BitCast(Shorts(), b)));
#endif
  pin(sum);
  return sum;
}

/// For one token, fetches what the head after this one reads and what this one writes.
HWY_INLINE void fetch_ahead(const float* query, std::size_t size, std::size_t hidden, float* mixed) {
  for (std::size_t i = 0; i < size; i += 64 / sizeof(float)) {
    __builtin_prefetch(mixed + i, 1);
    for (std::size_t part = 0; part < 3; ++part) __builtin_prefetch(query + size + part * hidden + i);
  }
}

/// Stores a square of vectors with its rows and columns exchanged. `row` gives each row.
template <class T, class Row>
HWY_INLINE void store_transposed(const Row& row, T* out, std::size_t stride) {
  const hn::ScalableTag<T> lanes;
  hn::Vec<decltype(lanes)> rows[kLanes];
  HWY_UNROLL(16)
  for (std::size_t r = 0; r < kLanes; ++r) rows[r] = row(r);
  HWY_UNROLL(4)
  for (std::size_t apart = kLanes / 2; apart > 0; apart /= 2) {
    HWY_UNROLL(16)
    for (std::size_t r = 0; r < kLanes; ++r) {
      if ((r & apart) != 0) continue;
      const auto lower = hn::InterleaveWholeLower(lanes, rows[r], rows[r + apart]);
      rows[r + apart] = hn::InterleaveWholeUpper(lanes, rows[r], rows[r + apart]);
      rows[r] = lower;
    }
  }
  HWY_UNROLL(16)
  for (std::size_t r = 0; r < kLanes; ++r) hn::StoreU(rows[r], lanes, out + r * stride);
}

template <std::size_t kRows, std::size_t kVectors, std::size_t kStep, class T>
HWY_INLINE void multiply_strip(const T* const* left, const T* right, std::size_t depth, std::size_t width, T* out) {
  const hn::ScalableTag<T> lanes;
  hn::Vec<decltype(lanes)> sums[kRows][kVectors];
  HWY_UNROLL(6)
  for (std::size_t r = 0; r < kRows; ++r) {
    for (std::size_t v = 0; v < kVectors; ++v) sums[r][v] = hn::Zero(lanes);
  }
  HWY_UNROLL(2)
  for (std::size_t k = 0; k < depth; ++k, right += width) {
    hn::Vec<decltype(lanes)> values[kVectors];
    for (std::size_t v = 0; v < kVectors; ++v) values[v] = hn::LoadU(lanes, right + v * kLanes);
    HWY_UNROLL(6)
    for (std::size_t r = 0; r < kRows; ++r) {
      const auto factor = hn::Set(lanes, left[r][k * kStep]);
      for (std::size_t v = 0; v < kVectors; ++v) sums[r][v] = add_product(sums[r][v], factor, values[v]);
    }
  }
  HWY_UNROLL(6)
  for (std::size_t r = 0; r < kRows; ++r) {
    for (std::size_t v = 0; v < kVectors; ++v) hn::StoreU(sums[r][v], lanes, out + r * width + v * kLanes);
  }
}

/// out[r][...] = sum over k of left[r][k * kStep] * right[k][...], where both have `width` columns, in whole vectors.
/// Inlined into a large caller, its sums would not all stay in registers.
template <std::size_t kRows, std::size_t kStep = 1, class T>
HWY_NOINLINE void multiply(const T* const* left, const T* right, std::size_t depth, std::size_t width, T* out) {
  std::size_t column = 0;
  for (; column + 2 * kLanes <= width; column += 2 * kLanes)
    multiply_strip<kRows, 2, kStep>(left, right + column, depth, width, out + column);
  if (column < width) multiply_strip<kRows, 1, kStep>(left, right + column, depth, width, out + column);
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
