#include "encoder/row_kernels.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/row_kernels.cpp"
#include <hwy/foreach_target.h>

#include "linalg/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {

Range shift_and_scale(const float* row, const float* offset, const float* factor, std::size_t size, float* out) {
  FloatVector low = splat(0);
  FloatVector high = splat(0);
  const auto scaled = [&](std::size_t i) HWY_ATTR {
    const FloatVector value = hn::Mul(hn::Sub(load(row + i), load(offset + i)), load(factor + i));
    store(value, out + i);
    return value;
  };
  HWY_UNROLL(2)
  for (std::size_t i = 0; i < size; i += 2 * kLanes) {
    const FloatVector first = scaled(i);
    const FloatVector second = scaled(i + kLanes);
    low = hn::Min(low, hn::Min(first, second));
    high = hn::Max(high, hn::Max(first, second));
  }
  return {.low = hn::ReduceMin(Floats(), low), .high = hn::ReduceMax(Floats(), high)};
}

void round_to_bytes(const float* row, std::size_t size, float factor, int zero, std::uint8_t* out) {
  const hn::Repartition<std::int16_t, Ints> shorts;
  const hn::Repartition<std::uint8_t, Ints> bytes;
  for (std::size_t i = 0; i < size; i += 4 * kLanes) {
    IntVector whole[4];
    for (std::size_t v = 0; v < 4; ++v) {
      // As in exp2, the low bits of a value near 1.5 * 2^23 are its rounded offset from there.
      const FloatVector shifted = hn::MulAdd(load(row + i + v * kLanes), splat(factor), splat(0x1.8p23F));
      whole[v] = hn::Sub(hn::BitCast(Ints(), shifted), hn::Set(Ints(), 0x4B400000 - zero));
    }
    hn::StoreU(hn::OrderedDemote2To(bytes, hn::OrderedDemote2To(shorts, whole[0], whole[1]),
                                    hn::OrderedDemote2To(shorts, whole[2], whole[3])),
               bytes, out + i);
  }
}

void rescale(const std::int32_t* sums, std::size_t size, float row_scale, float zero, const Rescaling& columns,
             bool with_gelu, float* out) {
  const auto [column_scale, column_sum, bias] = columns;
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < size; i += kLanes) {
    const FloatVector sum =
        hn::NegMulAdd(splat(zero), load(column_sum + i), hn::ConvertTo(Floats(), hn::LoadU(Ints(), sums + i)));
    const FloatVector value = hn::MulAdd(sum, hn::Mul(splat(row_scale), load(column_scale + i)), load(bias + i));
    store(with_gelu ? rough_gelu(value) : value, out + i);
  }
}

void add_bias(float* row, const float* bias, std::size_t size, bool with_gelu) {
  for (std::size_t i = 0; i < size; i += kLanes) store(hn::Add(load(row + i), load(bias + i)), row + i);
  if (!with_gelu) return;
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < size; i += kLanes) store(gelu(load(row + i)), row + i);
}

void add_and_normalize(float* row, const float* addend, const float* gain, const float* shift, std::size_t size,
                       float epsilon) {
  // Four running sums hide the latency of addition.
  const auto mean_of = [&](const auto& term) HWY_ATTR {
    FloatVector sums[4] = {splat(0), splat(0), splat(0), splat(0)};
    for (std::size_t i = 0; i < size; i += 4 * kLanes) {
      for (std::size_t v = 0; v < 4; ++v) sums[v] = hn::Add(sums[v], term(i + v * kLanes));
    }
    const FloatVector total = hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
    return hn::ReduceSum(Floats(), total) / static_cast<float>(size);
  };
  const FloatVector mean = splat(mean_of([&](std::size_t i) HWY_ATTR {
    const FloatVector value = hn::Add(load(row + i), load(addend + i));
    store(value, row + i);
    return value;
  }));
  const float variance = mean_of([&](std::size_t i) HWY_ATTR {
    const FloatVector deviation = hn::Sub(load(row + i), mean);
    return hn::Mul(deviation, deviation);
  });
  const FloatVector factor = splat(1 / std::sqrt(variance + epsilon));
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < size; i += kLanes) {
    store(hn::MulAdd(hn::Mul(hn::Sub(load(row + i), mean), factor), load(gain + i), load(shift + i)), row + i);
  }
}

void narrow_to_bf16(const float* values, std::size_t size, std::uint16_t* out) {
  const hn::Rebind<hwy::bfloat16_t, Floats> halves;
  const hn::Rebind<std::uint16_t, Floats> bits;
  for (std::size_t i = 0; i < size; i += kLanes) {
    hn::StoreU(hn::BitCast(bits, hn::DemoteTo(halves, load(values + i))), bits, out + i);
  }
}

void widen_from_bf16(const std::uint16_t* values, std::size_t size, float* out) {
  const hn::Rebind<hwy::bfloat16_t, Floats> halves;
  const hn::Rebind<std::uint16_t, Floats> bits;
  for (std::size_t i = 0; i < size; i += kLanes) {
    store(hn::PromoteTo(Floats(), hn::BitCast(halves, hn::LoadU(bits, values + i))), out + i);
  }
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vl {

HWY_EXPORT(shift_and_scale);
HWY_EXPORT(round_to_bytes);
HWY_EXPORT(rescale);
HWY_EXPORT(add_bias);
HWY_EXPORT(add_and_normalize);
HWY_EXPORT(narrow_to_bf16);
HWY_EXPORT(widen_from_bf16);

Range shift_and_scale(const float* row, const float* offset, const float* factor, std::size_t size, float* out) {
  return HWY_DYNAMIC_DISPATCH(shift_and_scale)(row, offset, factor, size, out);
}

void round_to_bytes(const float* row, std::size_t size, float factor, int zero, std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(round_to_bytes)(row, size, factor, zero, out);
}

void rescale(const std::int32_t* sums, std::size_t size, float row_scale, float zero, const Rescaling& columns,
             bool with_gelu, float* out) {
  HWY_DYNAMIC_DISPATCH(rescale)(sums, size, row_scale, zero, columns, with_gelu, out);
}

void add_bias(float* row, const float* bias, std::size_t size, bool with_gelu) {
  HWY_DYNAMIC_DISPATCH(add_bias)(row, bias, size, with_gelu);
}

void add_and_normalize(float* row, const float* addend, const float* gain, const float* shift, std::size_t size,
                       float epsilon) {
  HWY_DYNAMIC_DISPATCH(add_and_normalize)(row, addend, gain, shift, size, epsilon);
}

void narrow_to_bf16(const float* values, std::size_t size, std::uint16_t* out) {
  HWY_DYNAMIC_DISPATCH(narrow_to_bf16)(values, size, out);
}

void widen_from_bf16(const std::uint16_t* values, std::size_t size, float* out) {
  HWY_DYNAMIC_DISPATCH(widen_from_bf16)(values, size, out);
}

}  // namespace vl
#endif
