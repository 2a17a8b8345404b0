#include "word2vec/steps.hpp"

#include <algorithm>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "word2vec/steps.cpp"
#include <hwy/foreach_target.h>

#include "linalg/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {
namespace {

/// Outputs handled at once: a word and the usual five negatives.
constexpr std::size_t kOutputs = 6;
/// An input's scores take this many places, so that they can be summed four at a time.
constexpr std::size_t kPlaces = 8;
constexpr std::size_t kMostInputs = 2 * kWidestWindow;

/// The sum of each of four vectors.
HWY_INLINE void store_sums(FloatVector a, FloatVector b, FloatVector c, FloatVector d, float* sums) {
  const hn::Repartition<std::uint64_t, Floats> pairs;
  const auto fold = [](auto tag, auto x, auto y) HWY_ATTR {
    return hn::Add(hn::BitCast(Floats(), hn::InterleaveLower(tag, x, y)),
                   hn::BitCast(Floats(), hn::InterleaveUpper(tag, x, y)));
  };
  alignas(64) float blocks[kLanes];
  store(fold(pairs, hn::BitCast(pairs, fold(Floats(), a, b)), hn::BitCast(pairs, fold(Floats(), c, d))), blocks);
  const hn::Full128<float> four;
  auto total = hn::Load(four, blocks);
  for (std::size_t i = 4; i < kLanes; i += 4) total = hn::Add(total, hn::Load(four, blocks + i));
  hn::StoreU(total, four, sums);
}

template <std::size_t kInputs>
HWY_INLINE void score(float* const* inputs, float* const* outputs, std::size_t size, float* scores) {
  FloatVector sums[kInputs][kOutputs];
  for (auto& row : sums) {
    for (auto& sum : row) sum = splat(0);
  }
  for (std::size_t at = 0; at < size; at += kLanes) {
    FloatVector values[kInputs];
    for (std::size_t i = 0; i < kInputs; ++i) values[i] = load(inputs[i] + at);
    HWY_UNROLL(6)
    for (std::size_t o = 0; o < kOutputs; ++o) {
      const FloatVector output = load(outputs[o] + at);
      for (std::size_t i = 0; i < kInputs; ++i) sums[i][o] = hn::MulAdd(values[i], output, sums[i][o]);
    }
  }
  HWY_UNROLL(2)
  for (std::size_t i = 0; i < kInputs; ++i) {
    store_sums(sums[i][0], sums[i][1], sums[i][2], sums[i][3], scores + i * kPlaces);
    store_sums(sums[i][4], sums[i][5], splat(0), splat(0), scores + i * kPlaces + 4);
  }
}

/// Up to kOutputs of a word's predictions. Unused places repeat a row, at a rate of zero.
struct Predictions {
  Predictions(Network& network, const std::int32_t* rows, std::size_t first, std::size_t count, float rate) {
    for (std::size_t o = 0; o < kOutputs; ++o) {
      const std::int32_t row = rows[std::min(first + o, count - 1)];
      outputs[o] = &network.outputs(row, 0);
      const bool is_true = first + o == 0;
      for (const std::size_t place : {o, o + kPlaces}) {
        labels[place] = is_true ? 1 : 0;
        rates[place] = first + o < count && (is_true || row != rows[0]) ? rate : 0;
      }
    }
  }

  float* outputs[kOutputs];
  /// Twice over, to fill the widest vector.
  alignas(64) float labels[2 * kPlaces] = {};
  alignas(64) float rates[2 * kPlaces] = {};
};

/// Moves the outputs, and adds each input's own step to its row in `moved`.
HWY_INLINE void step(float* const* inputs, float* const* moved, std::size_t count, const Predictions& predictions,
                     std::size_t size) {
  alignas(64) float errors[(kMostInputs + 1) * kPlaces];
  std::size_t scored = 0;
  for (; scored + 2 <= count; scored += 2)
    score<2>(inputs + scored, predictions.outputs, size, errors + scored * kPlaces);
  if (scored < count) score<1>(inputs + scored, predictions.outputs, size, errors + scored * kPlaces);
  if (kLanes > kPlaces) std::fill_n(errors + count * kPlaces, kPlaces, 0.0F);
  for (std::size_t at = 0; at < count * kPlaces; at += kLanes) {
    const FloatVector odds = exp2(hn::Min(hn::Mul(load(errors + at), splat(-std::numbers::log2e_v<float>)), splat(40)));
    const FloatVector chance = hn::Div(splat(1), hn::Add(odds, splat(1)));
    store(hn::Mul(hn::Sub(load(predictions.labels + at % kPlaces), chance), load(predictions.rates + at % kPlaces)),
          errors + at);
  }
  for (std::size_t at = 0; at < size; at += kLanes) {
    FloatVector outputs[kOutputs];
    FloatVector changes[kOutputs];
    for (std::size_t o = 0; o < kOutputs; ++o) {
      outputs[o] = load(predictions.outputs[o] + at);
      changes[o] = splat(0);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const FloatVector input = load(inputs[i] + at);
      FloatVector sum = load(moved[i] + at);
      HWY_UNROLL(6)
      for (std::size_t o = 0; o < kOutputs; ++o) {
        const FloatVector error = splat(errors[i * kPlaces + o]);
        sum = hn::MulAdd(error, outputs[o], sum);
        changes[o] = hn::MulAdd(error, input, changes[o]);
      }
      store(sum, moved[i] + at);
    }
    // Loaded anew, since one row can stand in two places.
    for (std::size_t o = 0; o < kOutputs; ++o)
      store(hn::Add(load(predictions.outputs[o] + at), changes[o]), predictions.outputs[o] + at);
  }
}

HWY_INLINE void prefetch(const float* row, std::size_t size) {
  for (std::size_t at = 0; at < size; at += 16) __builtin_prefetch(row + at);
}

}  // namespace

void learn(Network& network, const Passage& passage, float rate, bool cbow) {
  constexpr std::size_t kAhead = 7;
  const std::size_t size = round_up(network.dimensions, kLanes);
  const std::size_t length = passage.words.size();
  thread_local Buffer<float> scratch;
  float* const mean = grown(scratch, 2 * size);
  float* const change = mean + size;
  for (std::size_t centre = 0; centre < length && length > 1; ++centre) {
    const std::int32_t* predicted = &passage.predicted[centre * passage.predictions];
    for (std::size_t o = 0; o < passage.predictions && centre + 1 < length; ++o)
      prefetch(&network.outputs(predicted[passage.predictions + o], 0), size);
    if (centre + kAhead < length) prefetch(&network.inputs(passage.words[centre + kAhead], 0), size);

    float* contexts[kMostInputs];
    const std::size_t begin = centre - std::min(centre, passage.reaches[centre]);
    const std::size_t count = std::min(length, centre + passage.reaches[centre] + 1) - begin - 1;
    for (std::size_t i = 0; i < count; ++i)
      contexts[i] = &network.inputs(passage.words[begin + i + (begin + i >= centre ? 1 : 0)], 0);
    for (std::size_t at = 0; at < size && cbow; at += kLanes) {
      FloatVector sum = splat(0);
      for (std::size_t i = 0; i < count; ++i) sum = hn::Add(sum, load(contexts[i] + at));
      store(hn::Mul(sum, splat(1 / static_cast<float>(count))), mean + at);
      store(splat(0), change + at);
    }
    for (std::size_t first = 0; first < passage.predictions; first += kOutputs) {
      const Predictions predictions(network, predicted, first, passage.predictions, rate);
      cbow ? step(&mean, &change, 1, predictions, size) : step(contexts, contexts, count, predictions, size);
    }
    for (std::size_t i = 0; i < count && cbow; ++i) {
      float* const context = contexts[i];
      for (std::size_t at = 0; at < size; at += kLanes)
        store(hn::Add(load(context + at), load(change + at)), context + at);
    }
  }
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vl {

HWY_EXPORT(learn);

void learn(Network& network, const Passage& passage, float rate, bool cbow) {
  HWY_DYNAMIC_DISPATCH(learn)(network, passage, rate, cbow);
}

}  // namespace vl
#endif
