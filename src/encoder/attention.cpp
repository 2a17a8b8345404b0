#include "encoder/attention.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/attention.cpp"
#include <hwy/foreach_target.h>

#include "encoder/strip_product-inl.hpp"

// Lanes are queries, so that the softmax never has to look across a vector.
HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {
namespace {

/// How many are multiplied at once.
constexpr std::size_t kKeys = 6;
constexpr std::size_t kQueries = 4;

/// Turns a vector of scores for each token into unnormalised weights, and returns the factors that normalise them.
HWY_INLINE FloatVector exponentiate(float* scores, std::size_t tokens, std::size_t stride, float scale) {
  FloatVector top = load(scores);
  for (std::size_t t = 1; t < tokens; ++t) top = hn::Max(top, load(scores + t * stride));
  const FloatVector shift = hn::Mul(top, splat(scale));
  FloatVector total = splat(0);
  for (std::size_t t = 0; t < tokens; ++t, scores += stride) {
    const FloatVector weight = exp2(hn::MulSub(load(scores), splat(scale), shift));
    store(weight, scores);
    total = hn::Add(total, weight);
  }
  return hn::Div(splat(1), total);
}

/// Takes queries `kBlock` at a time.
template <std::size_t kBlock>
class Heads {
 public:
  Heads(std::size_t tokens, std::size_t heads, std::size_t hidden)
      : tokens_(tokens), hidden_(hidden), size_(hidden / heads), width_(round_up(size_, kLanes)) {
    thread_local Buffer<float> scratch;
    queries_ = grown(scratch, (width_ + tokens + kKeys) * kBlock + (tokens + kQueries) * width_);
    scores_ = queries_ + width_ * kBlock;
    values_ = scores_ + (tokens + kKeys) * kBlock;
    sums_ = values_ + tokens * width_;
  }

  void attend(const float* projections, float* mixed) {
    for (std::size_t first = 0; first < hidden_; first += size_) {
      copy_values(projections + 2 * hidden_ + first);
      for (std::size_t start = 0; start < tokens_; start += kBlock) {
        for (std::size_t t = start; t < std::min(tokens_, start + kBlock); ++t)
          fetch_ahead(row(projections, t) + first, size_, hidden_, mixed + t * hidden_ + first);
        weigh(projections + first, start);
        mix(std::min(kBlock, tokens_ - start), mixed + start * hidden_ + first);
      }
    }
  }

 private:
  /// The last token is repeated as padding.
  [[nodiscard]] const float* row(const float* first, std::size_t token) const {
    return first + std::min(token, tokens_ - 1) * 3 * hidden_;
  }

  /// Side by side they stay in the nearest cache.
  void copy_values(const float* first) {
    for (std::size_t t = 0; t < tokens_; ++t) {
      for (std::size_t i = 0; i < size_; i += kLanes) {
        const float* from = row(first, t) + i;
        store(i + kLanes <= size_ ? load(from) : hn::LoadN(Floats(), from, size_ - i), values_ + t * width_ + i);
      }
    }
  }

  void weigh(const float* head, std::size_t start) {
    for (std::size_t q = 0; q < kBlock; q += kLanes) {
      for (std::size_t i = 0; i < size_; i += kLanes) {
        store_transposed([&](std::size_t r) HWY_ATTR { return load(row(head, start + q + r) + i); },
                         queries_ + i * kBlock + q, kBlock);
      }
    }
    for (std::size_t t = 0; t < tokens_; t += kKeys) {
      const float* keys[kKeys];
      for (std::size_t k = 0; k < kKeys; ++k) keys[k] = row(head + hidden_, t + k);
      multiply_strip<kKeys, kBlock / kLanes, 1>(keys, queries_, size_, kBlock, scores_ + t * kBlock);
    }
    const float scale = std::numbers::log2e_v<float> / std::sqrt(static_cast<float>(size_));
    for (std::size_t q = 0; q < kBlock; q += kLanes)
      store(exponentiate(scores_ + q, tokens_, kBlock, scale), factors_ + q);
  }

  void mix(std::size_t count, float* mixed) {
    for (std::size_t t = 0; t < count; t += kQueries) {
      const float* weights[kQueries];
      for (std::size_t q = 0; q < kQueries; ++q) weights[q] = scores_ + t + q;
      multiply<kQueries, kBlock>(weights, values_, tokens_, width_, sums_);
      for (std::size_t q = 0; q < kQueries && t + q < count; ++q) {
        for (std::size_t i = 0; i < size_; i += kLanes) {
          const FloatVector result = hn::Mul(load(sums_ + q * width_ + i), splat(factors_[t + q]));
          float* to = mixed + (t + q) * hidden_ + i;
          i + kLanes <= size_ ? store(result, to) : hn::StoreN(result, Floats(), to, size_ - i);
        }
      }
    }
  }

  std::size_t tokens_;
  std::size_t hidden_;
  std::size_t size_;
  std::size_t width_;
  float* queries_ = nullptr;
  float* scores_ = nullptr;
  float* values_ = nullptr;
  float* sums_ = nullptr;
  float factors_[kBlock] = {};
};

}  // namespace

void attend(const float* projections, std::size_t tokens, std::size_t heads, std::size_t hidden, float* mixed) {
  if (tokens <= kLanes) {
    Heads<round_up(kLanes, kQueries)>(tokens, heads, hidden).attend(projections, mixed);
  } else {
    Heads<round_up(2 * kLanes, kQueries)>(tokens, heads, hidden).attend(projections, mixed);
  }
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
