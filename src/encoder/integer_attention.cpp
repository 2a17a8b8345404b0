#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/matrix.hpp"
#include "encoder/attention.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/integer_attention.cpp"
#include <hwy/foreach_target.h>

#include "encoder/strip_product-inl.hpp"

// Throughout, a lane pairs a value with the one a vector further on, so that making pairs needs no shuffle.
HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {
namespace {

constexpr std::size_t kQueries = 6;
constexpr std::size_t kPairLanes = 2 * kLanes;
/// The weight of the highest score.
constexpr float kFullWeight = 8191;
/// No sum of products passes this, with room for rounding.
constexpr float kLargestSum = 2e9F;

/// The low halves of both.
HWY_INLINE IntVector paired(IntVector first, IntVector second) {
  return hn::BitCast(Ints(),
                     hn::OddEven(hn::BitCast(Shorts(), hn::ShiftLeft<16>(second)), hn::BitCast(Shorts(), first)));
}

HWY_INLINE IntVector rounded_pair(FloatVector low, FloatVector high, float factor) {
  // As in exp2, the low bits of a value near 1.5 * 2^23 are its rounded offset from there.
  const IntVector first = hn::BitCast(Ints(), hn::MulAdd(low, splat(factor), splat(0x1.8p23F)));
  const IntVector second = hn::BitCast(Ints(), hn::MulAdd(high, splat(factor), splat(0x1.8p23F)));
  return paired(first, second);
}

/// One head's queries, keys or values.
struct Slice {
  const float* first;
  std::size_t tokens;
  std::size_t stride;
  std::size_t size;

  [[nodiscard]] FloatVector at(std::size_t token, std::size_t i) const {
    return token < tokens ? load(first + token * stride + i) : splat(0);
  }

  /// What makes the largest value `limit`.
  [[nodiscard]] float factor_for(float limit) const {
    FloatVector largest = splat(1e-10F);
    for (std::size_t t = 0; t < tokens; ++t) {
      for (std::size_t i = 0; i < size; i += kPairLanes)
        largest = hn::Max(largest, hn::Max(hn::Abs(at(t, i)), hn::Abs(at(t, i + kLanes))));
    }
    return limit / hn::ReduceMax(Floats(), largest);
  }

  /// A row for each token.
  void pair_channels(float factor, std::int32_t* out) const {
    for (std::size_t t = 0; t < tokens; ++t) {
      for (std::size_t i = 0; i < size; i += kPairLanes, out += kLanes)
        hn::StoreU(rounded_pair(at(t, i), at(t, i + kLanes), factor), Ints(), out);
    }
  }

  /// A row for each two tokens.
  void pair_tokens(float factor, std::size_t rows, std::int32_t* out) const {
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t t = row + row / kLanes * kLanes;
      for (std::size_t i = 0; i < size; i += kLanes, out += kLanes)
        hn::StoreU(rounded_pair(at(t, i), at(t + kLanes, i), factor), Ints(), out);
    }
  }
};

/// 2^(x / 2^23 - 127), rounded as above after scaling by kFullWeight, to a relative error of 4e-3.
HWY_INLINE IntVector rounded_weight(FloatVector x) {
  // Read as a float, the integer is the power with straight lines between whole exponents. A polynomial bends them.
  const IntVector bits = hn::ConvertInRangeTo(Ints(), hn::Max(x, splat(0x1p29F)));
  const FloatVector mantissa =
      hn::BitCast(Floats(), hn::OrAnd(hn::BitCast(Ints(), splat(1)), bits, hn::Set(Ints(), 0x7FFFFF)));
  const FloatVector bend =
      polynomial(mantissa, 0.2337002F * kFullWeight, -0.6942122F * kFullWeight, 1.4570678F * kFullWeight);
  return hn::BitCast(Ints(), hn::MulAdd(hn::BitCast(Floats(), bits), bend, splat(0x1.8p23F)));
}

/// Turns each query's `width` scores into paired weights, in place, and finds their sums. Those past `tokens` get none.
HWY_NOINLINE void exponentiate(std::int32_t* scores, std::size_t tokens, std::size_t width, float scale,
                               float* totals) {
  const auto at = [&](std::size_t q, std::size_t i) HWY_ATTR { return hn::LoadU(Ints(), scores + q * width + i); };
  // The queries go in step, so that none waits for a sum or a maximum across lanes.
  IntVector tops[kQueries];
  for (std::size_t q = 0; q < kQueries; ++q) tops[q] = at(q, 0);
  for (std::size_t i = kLanes; i < width; i += kLanes) {
    HWY_UNROLL(6)
    for (std::size_t q = 0; q < kQueries; ++q) tops[q] = hn::Max(tops[q], at(q, i));
  }
  const FloatVector slope = splat(scale * 0x1p23F);
  FloatVector shifts[kQueries];
  IntVector sums[kQueries];
  for (std::size_t q = 0; q < kQueries; ++q) {
    shifts[q] = hn::NegMulAdd(hn::ConvertTo(Floats(), hn::MaxOfLanes(Ints(), tops[q])), slope, splat(127 * 0x1p23F));
    sums[q] = hn::Zero(Ints());
  }
  for (std::size_t i = 0; i < width; i += kPairLanes) {
    const auto is_token = [&](std::size_t first) HWY_ATTR {
      return hn::VecFromMask(Ints(), hn::FirstN(Ints(), tokens - std::min(tokens, first)));
    };
    const IntVector wanted = paired(is_token(i), is_token(i + kLanes));
    HWY_UNROLL(6)
    for (std::size_t q = 0; q < kQueries; ++q) {
      const auto weight = [&](std::size_t first) HWY_ATTR {
        return rounded_weight(hn::MulAdd(hn::ConvertTo(Floats(), at(q, first)), slope, shifts[q]));
      };
      const IntVector pair = hn::And(wanted, paired(weight(i), weight(i + kLanes)));
      hn::StoreU(pair, Ints(), scores + q * width + i / 2);
      sums[q] = add_product(sums[q], pair, hn::Set(Ints(), 0x10001));
    }
  }
  for (std::size_t q = 0; q < kQueries; ++q) totals[q] = static_cast<float>(hn::ReduceSum(Ints(), sums[q]));
}

}  // namespace

void attend_in_integers(const float* projections, std::size_t tokens, std::size_t heads, std::size_t hidden,
                        float* mixed) {
  const std::size_t size = hidden / heads;
  const std::size_t depth = size / 2;
  const std::size_t width = round_up(tokens, kPairLanes);
  const std::size_t value_rows = std::min(width / 2, tokens - (width / 2 - kLanes));
  const float key_limit = std::sqrt(kLargestSum / static_cast<float>(size));
  const float value_limit = std::min(32767.0F, std::floor(kLargestSum / kFullWeight / static_cast<float>(tokens)));

  thread_local Buffer<std::int32_t> scratch;
  std::int32_t* const queries = grown(scratch, (3 * depth + kQueries) * width + kQueries * size);
  std::int32_t* const keys = queries + depth * width;
  std::int32_t* const values = keys + depth * width;
  std::int32_t* const scores = values + depth * width;
  std::int32_t* const sums = scores + kQueries * width;

  for (std::size_t first = 0; first < hidden; first += size) {
    const auto slice = [&](std::size_t part) {
      return Slice{projections + part * hidden + first, tokens, 3 * hidden, size};
    };
    const float query_factor = slice(0).factor_for(key_limit);
    const float key_factor = slice(1).factor_for(key_limit);
    const float value_factor = slice(2).factor_for(value_limit);
    const float scale = std::numbers::log2e_v<float> / std::sqrt(static_cast<float>(size)) / query_factor / key_factor;
    slice(1).pair_channels(key_factor, queries);
    // The last key is repeated as padding, which then cannot raise the highest score.
    for (std::size_t t = 0; t < width; t += kLanes) {
      for (std::size_t i = 0; i < depth; i += kLanes) {
        const auto key = [&](std::size_t r)
                             HWY_ATTR { return hn::LoadU(Ints(), queries + std::min(t + r, tokens - 1) * depth + i); };
        store_transposed(key, keys + i * width + t, width);
      }
    }
    slice(0).pair_channels(query_factor, queries);
    slice(2).pair_tokens(value_factor, value_rows, values);

    for (std::size_t t = 0; t < tokens; t += kQueries) {
      const std::int32_t* asking[kQueries];
      const std::int32_t* weights[kQueries];
      float totals[kQueries];
      for (std::size_t q = 0; q < kQueries; ++q) {
        const std::size_t token = std::min(t + q, tokens - 1);
        fetch_ahead(projections + token * 3 * hidden + first, size, hidden, mixed + token * hidden + first);
        asking[q] = queries + token * depth;
        weights[q] = scores + q * width;
      }
      multiply<kQueries>(asking, keys, depth, width, scores);
      exponentiate(scores, tokens, width, scale, totals);
      multiply<kQueries>(weights, values, value_rows, size, sums);
      for (std::size_t q = 0; q < kQueries && t + q < tokens; ++q) {
        const FloatVector factor = splat(1 / (totals[q] * value_factor));
        for (std::size_t i = 0; i < size; i += kLanes)
          store(hn::Mul(hn::ConvertTo(Floats(), hn::LoadU(Ints(), sums + q * size + i)), factor),
                mixed + (t + q) * hidden + first + i);
      }
    }
  }
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vl {

HWY_EXPORT(attend_in_integers);

void attend_roughly(const float* projections, std::size_t tokens, std::size_t heads, std::size_t hidden, float* mixed) {
  // Rounding a short text costs more than it saves.
  const bool suits = tokens > 32 && hidden / heads % 32 == 0;
  (suits ? HWY_DYNAMIC_POINTER(attend_in_integers) : attend)(projections, tokens, heads, hidden, mixed);
}

}  // namespace vl
#endif
