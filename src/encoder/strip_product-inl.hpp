// Included once per instruction set, as Highway requires.
#if defined(VL_STRIP_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VL_STRIP_PRODUCT_INL
#undef VL_STRIP_PRODUCT_INL
#else
#define VL_STRIP_PRODUCT_INL
#endif

#include "linalg/vector_math-inl.hpp"

// Attention's small products, of floats or of pairs of 16-bit integers.
HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {

HWY_INLINE FloatVector add_product(FloatVector sum, FloatVector a, FloatVector b) { return hn::MulAdd(a, b, sum); }

/// Each lane of `a` and `b` holds two 16-bit values.
HWY_INLINE IntVector add_product(IntVector sum, IntVector a, IntVector b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  // One instruction, with VNNI.
  IntVector unused = sum;
  return hn::ReorderWidenMulAccumulate(Ints(), hn::BitCast(Shorts(), a), hn::BitCast(Shorts(), b), sum, unused);
#else
  sum = hn::Add(sum, hn::WidenMulPairwiseAdd(Ints(), hn::BitCast(Shorts(), a), hn::BitCast(Shorts(), b)));
  pin(sum);
  return sum;
#endif
}

template <std::size_t kRows, std::size_t kVectors, class T>
HWY_INLINE void multiply_strip(const T* const* left, const T* right, std::size_t depth, std::size_t width, T* out) {
  const hn::ScalableTag<T> lanes;
  hn::Vec<decltype(lanes)> sums[kRows][kVectors];
  for (auto& row : sums) {
    for (auto& sum : row) sum = hn::Zero(lanes);
  }
  HWY_UNROLL(2)
  for (std::size_t k = 0; k < depth; ++k, right += width) {
    hn::Vec<decltype(lanes)> values[kVectors];
    for (std::size_t v = 0; v < kVectors; ++v) values[v] = hn::LoadU(lanes, right + v * kLanes);
    HWY_UNROLL(6)
    for (std::size_t r = 0; r < kRows; ++r) {
      const auto factor = hn::Set(lanes, left[r][k]);
      for (std::size_t v = 0; v < kVectors; ++v) sums[r][v] = add_product(sums[r][v], factor, values[v]);
    }
  }
  HWY_UNROLL(6)
  for (std::size_t r = 0; r < kRows; ++r) {
    for (std::size_t v = 0; v < kVectors; ++v) hn::StoreU(sums[r][v], lanes, out + r * width + v * kLanes);
  }
}

/// out[r][...] = sum over k of left[r][k] * right[k][...], where both have `width` columns, in whole vectors.
template <std::size_t kRows, class T>
HWY_INLINE void multiply(const T* const* left, const T* right, std::size_t depth, std::size_t width, T* out) {
  std::size_t column = 0;
  for (; column + 2 * kLanes <= width; column += 2 * kLanes)
    multiply_strip<kRows, 2>(left, right + column, depth, width, out + column);
  if (column < width) multiply_strip<kRows, 1>(left, right + column, depth, width, out + column);
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
