#include "encoder/attention.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/attention.cpp"
#include <hwy/foreach_target.h>

#include "encoder/strip_product-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {
namespace {

/// Turns the first `tokens` scores into unnormalised weights, and returns the factor that normalises them.
HWY_INLINE FloatVector exponentiate(float* scores, std::size_t tokens, float scale) {
  const std::size_t last = (tokens - 1) / kLanes * kLanes;
  FloatVector top = hn::IfThenElse(hn::FirstN(Floats(), tokens - last), load(scores + last), splat(-1e30F));
  store(top, scores + last);
  for (std::size_t i = 0; i < last; i += kLanes) top = hn::Max(top, load(scores + i));
  const FloatVector shift = hn::Mul(hn::MaxOfLanes(Floats(), top), splat(scale));
  FloatVector total = splat(0);
  for (std::size_t i = 0; i <= last; i += kLanes) {
    const FloatVector weight = exp2(hn::MulSub(load(scores + i), splat(scale), shift));
    store(weight, scores + i);
    total = hn::Add(total, weight);
  }
  return hn::Div(splat(1), hn::SumOfLanes(Floats(), total));
}

/// `kQueries` are handled at once, with two vectors of sums each.
template <std::size_t kQueries>
void attend_by(const float* projections, std::size_t tokens, std::size_t heads, std::size_t hidden, float* mixed) {
  const std::size_t size = hidden / heads;
  const std::size_t stride = 3 * hidden;
  const std::size_t key_width = round_up(tokens, kLanes);
  const std::size_t value_width = round_up(size, kLanes);
  const float scale = std::numbers::log2e_v<float> / std::sqrt(static_cast<float>(size));

  thread_local Buffer<float> scratch;
  float* const keys = grown(scratch, (size + kQueries) * key_width + (tokens + kQueries) * value_width);
  float* const scores = keys + size * key_width;
  float* const values = scores + kQueries * key_width;
  float* const sums = values + tokens * value_width;
  std::fill_n(keys, size * key_width, 0.0F);  // Stale padding could be denormal, which is slow.

  for (std::size_t first = 0; first < hidden; first += size) {
    // One head's keys, transposed, and its values are copied together so that they stay in the nearest cache.
    for (std::size_t t = 0; t < tokens; ++t) {
      const float* key = projections + t * stride + hidden + first;
      HWY_UNROLL(8)
      for (std::size_t i = 0; i < size; ++i) keys[i * key_width + t] = key[i];
      for (std::size_t i = 0; i < size; i += kLanes) {
        const float* from = key + hidden + i;
        store(i + kLanes <= size ? load(from) : hn::LoadN(Floats(), from, size - i), values + t * value_width + i);
      }
    }
    for (std::size_t t = 0; t < tokens; t += kQueries) {
      const float* queries[kQueries];
      const float* weights[kQueries];
      FloatVector factors[kQueries];
      for (std::size_t q = 0; q < kQueries; ++q) {
        queries[q] = projections + std::min(t + q, tokens - 1) * stride + first;
        weights[q] = scores + q * key_width;
      }
      multiply<kQueries>(queries, keys, size, key_width, scores);
      for (std::size_t q = 0; q < kQueries; ++q) factors[q] = exponentiate(scores + q * key_width, tokens, scale);
      multiply<kQueries>(weights, values, tokens, value_width, sums);
      for (std::size_t q = 0; q < kQueries && t + q < tokens; ++q) {
        for (std::size_t i = 0; i < size; i += kLanes) {
          const FloatVector result = hn::Mul(load(sums + q * value_width + i), factors[q]);
          float* to = mixed + (t + q) * hidden + first + i;
          i + kLanes <= size ? store(result, to) : hn::StoreN(result, Floats(), to, size - i);
        }
      }
    }
  }
}

}  // namespace

void attend(const float* projections, std::size_t tokens, std::size_t heads, std::size_t hidden, float* mixed) {
  // Six fill the registers, and four waste less on a short text. The sums are the same.
  (tokens > 32 ? attend_by<6> : attend_by<4>)(projections, tokens, heads, hidden, mixed);
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vl {

HWY_EXPORT(attend);

void attend(const float* projections, std::size_t tokens, std::size_t heads, std::size_t hidden, float* mixed) {
  HWY_DYNAMIC_DISPATCH(attend)(projections, tokens, heads, hidden, mixed);
}

}  // namespace vl
#endif
