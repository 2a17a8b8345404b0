// Included once per instruction set, as Highway requires.
#if defined(VL_VECTOR_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VL_VECTOR_MATH_INL
#undef VL_VECTOR_MATH_INL
#else
#define VL_VECTOR_MATH_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Floats>;
using Shorts = hn::Repartition<std::int16_t, Ints>;
using FloatVector = hn::Vec<Floats>;
using IntVector = hn::Vec<Ints>;
inline constexpr std::size_t kLanes = hn::MaxLanes(Floats());

HWY_INLINE FloatVector splat(float value) { return hn::Set(Floats(), value); }
HWY_INLINE FloatVector load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void store(FloatVector vector, float* to) { hn::StoreU(vector, Floats(), to); }

/// Stops the compiler from regrouping a chain of additions into a tree, which needs more registers than there are.
template <class Vector>
HWY_INLINE void pin([[maybe_unused]] Vector& sum) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE2
  asm volatile("" : "+v"(sum.raw));
#endif
}

/// Coefficients run from the highest power down. All those below are minimax fits.
template <class... Rest>
HWY_INLINE FloatVector polynomial(FloatVector x, float leading, Rest... rest) {
  FloatVector sum = splat(leading);
  ((sum = hn::MulAdd(sum, x, splat(rest))), ...);
  return sum;
}

/// 2^x for x below 127, to a relative error of 3e-6. Results below 2^-100 are raised to it.
HWY_INLINE FloatVector exp2(FloatVector x) {
  x = hn::Max(x, splat(-100));
  // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
  const FloatVector magic = splat(0x1.8p23F);
  const FloatVector shifted = hn::Add(x, magic);
  const FloatVector power = polynomial(hn::Sub(x, hn::Sub(shifted, magic)), 0.00957006097F, 0.0559179353F, 0.240247462F,
                                       0.693121806F, 0.999999261F);
  const IntVector exponent = hn::ShiftLeft<23>(hn::BitCast(Ints(), shifted));
  return hn::BitCast(Floats(), hn::Add(hn::BitCast(Ints(), power), exponent));
}

/// log2(x) for positive normal x, to an absolute error of 1e-4.
HWY_INLINE FloatVector rough_log2(FloatVector x) {
  const IntVector bits = hn::BitCast(Ints(), x);
  const IntVector exponent = hn::ShiftRight<23>(hn::Sub(bits, hn::BitCast(Ints(), splat(2.0F / 3))));
  const FloatVector offset = hn::Sub(hn::BitCast(Floats(), hn::Sub(bits, hn::ShiftLeft<23>(exponent))), splat(1));
  return hn::MulAdd(offset, polynomial(offset, -0.409763577F, 0.523532391F, -0.719133693F, 1.44154756F),
                    hn::ConvertTo(Floats(), exponent));
}

/// The erf form, to an absolute error of 2e-6: max(x, 0) - |x| Q(|x|), with Q the normal distribution's tail.
HWY_INLINE FloatVector gelu(FloatVector x) {
  const FloatVector size = hn::Min(hn::Abs(x), splat(6));
  const FloatVector log_tail =
      polynomial(size, -0.000487612261F, 0.00719429583F, -0.0521315178F, -0.459620156F, -1.15098226F, -1.00000509F);
  return hn::NegMulAdd(size, exp2(log_tail), hn::Max(x, splat(0)));
}

/// The same to 5e-4, from a fit to the fourth root of Q.
HWY_INLINE FloatVector rough_gelu(FloatVector x) {
  const FloatVector size = hn::Min(hn::Abs(x), splat(4));
  const FloatVector root = polynomial(size, 0.012034098F, -0.05113015F, -0.17311261F, 0.84303608F);
  const FloatVector square = hn::Mul(root, root);
  return hn::NegMulAdd(hn::Mul(size, square), square, hn::Max(x, splat(0)));
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
