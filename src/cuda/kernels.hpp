#pragma once

#include <cmath>

#include "cuda/engine.hpp"

// Each function is one warp's work, as its lane `lane` sees it. Include warp.cuh, or a stand-in for it, first.
// Rows are of halves, and their widths are counted in pairs.
namespace vl::cuda {

inline constexpr int kLanes = 32;
/// Queries in a warp's tile, and keys in each of its steps.
inline constexpr int kTile = 16;

/// Eight halves, which move in one instruction.
struct alignas(16) Quad {
  Pair pairs[4];
};

/// Up to kTile queries from token `first` on, of the text that runs from `begin` to `end`.
struct QueryTile {
  int first;
  int begin;
  int end;
};

VL_DEVICE float warp_sum(float value) {
  for (int mask = kLanes / 2; mask > 0; mask /= 2) value += swap_lanes(value, mask);
  return value;
}

/// out = LayerNorm(a + b) * gain + shift. `out` may be `a`.
VL_DEVICE void add_and_normalize(int lane, const Pair* a, const Pair* b, const Pair* gain, const Pair* shift, int width,
                                 float epsilon, Pair* out) {
  constexpr int kMostSteps = kWidest / 2 / kLanes;
  const int steps = width / kLanes;
  float2 values[kMostSteps];
  float sum = 0;
  // Bounds that the compiler knows keep the values in registers.
  for (int i = 0; i < kMostSteps; ++i) {
    if (i >= steps) continue;
    const float2 x = unpack(a[i * kLanes + lane]);
    const float2 y = unpack(b[i * kLanes + lane]);
    values[i] = {x.x + y.x, x.y + y.y};
    sum += values[i].x + values[i].y;
  }
  const auto count = static_cast<float>(2 * width);
  const float mean = warp_sum(sum) / count;
  float squares = 0;
  for (int i = 0; i < kMostSteps; ++i) {
    if (i < steps) squares += (values[i].x - mean) * (values[i].x - mean) + (values[i].y - mean) * (values[i].y - mean);
  }
  const float factor = 1 / sqrtf(warp_sum(squares) / count + epsilon);
  for (int i = 0; i < kMostSteps; ++i) {
    if (i >= steps) continue;
    const float2 scale = unpack(gain[i * kLanes + lane]);
    const float2 offset = unpack(shift[i * kLanes + lane]);
    out[i * kLanes + lane] =
        pack((values[i].x - mean) * factor * scale.x + offset.x, (values[i].y - mean) * factor * scale.y + offset.y);
  }
}

/// Pools 64 columns, from pair `first` on, of a text's rows.
VL_DEVICE void pool(int lane, const Pair* rows, int tokens, int width, int first, Pooling pooling, float* vector) {
  const int column = first + lane;
  float2 result = unpack(rows[column]);
  for (int token = 1; token < tokens && pooling != Pooling::first_token; ++token) {
    const float2 value = unpack(rows[token * width + column]);
    result = pooling == Pooling::maximum ? float2{fmaxf(result.x, value.x), fmaxf(result.y, value.y)}
                                         : float2{result.x + value.x, result.y + value.y};
  }
  float divisor = pooling == Pooling::mean ? static_cast<float>(tokens) : 1;
  if (pooling == Pooling::mean_root_length) divisor = sqrtf(static_cast<float>(tokens));
  vector[2 * column] = result.x / divisor;
  vector[2 * column + 1] = result.y / divisor;
}

/// The running softmax of two queries, rows g and g + 8 of a tile, which four lanes share.
struct Softmax {
  float top[2] = {-1e30F, -1e30F};
  float total[2] = {0, 0};

  /// Turns row `half`'s scores into weights, and returns the factor by which its earlier weights shrink.
  VL_DEVICE float advance(float (&scores)[2][4], int half) {
    float highest = top[half];
    for (int i = 0; i < 4; ++i) highest = fmaxf(highest, scores[i / 2][2 * half + i % 2]);
    highest = fmaxf(highest, swap_lanes(highest, 1));
    highest = fmaxf(highest, swap_lanes(highest, 2));
    const float shrink = exp2f(top[half] - highest);
    top[half] = highest;
    total[half] *= shrink;
    for (int i = 0; i < 4; ++i)
      total[half] += scores[i / 2][2 * half + i % 2] = exp2f(scores[i / 2][2 * half + i % 2] - highest);
    return shrink;
  }
};

/// One head's attention for one tile, in registers alone. A head has kChunks times 32 values.
///
/// A lane loads eight adjacent values, where the tensor cores expect scattered ones. That only reorders the terms of a
/// score, and the columns of the result, which are stored back in the same way.
template <int kChunks>
VL_DEVICE void attend(int lane, const Pair* projections, int width, int head, QueryTile tile, Pair* mixed) {
  const int g = lane / 4;
  const int t = lane % 4;
  const int column = head * kChunks * 16 + 4 * t;
  const float scale = 1.44269504F / sqrtf(32.0F * kChunks);
  // Past the end the last token stands in, and is then masked or not stored.
  const auto load = [&](int token, int part, int chunk) {
    return *reinterpret_cast<const Quad*>(projections + ((token < tile.end ? token : tile.end - 1) * 3 + part) * width +
                                          column + 16 * chunk);
  };
  Pair queries[2 * kChunks][4];
  for (int step = 0; step < 2 * kChunks; ++step) {
    for (int i = 0; i < 4; ++i)
      queries[step][i] = load(tile.first + g + 8 * (i % 2), 0, step / 2).pairs[2 * (step % 2) + i / 2];
  }
  Softmax softmax;
  float sums[4 * kChunks][4] = {};
  for (int key = tile.begin; key < tile.end; key += kTile) {
    float scores[2][4] = {};
    for (int i = 0; i < 2 * kChunks; ++i) {
      const Quad keys = load(key + 8 * (i % 2) + g, 1, i / 2);
      multiply_add(scores[i % 2], queries[i / 2 * 2], keys.pairs[0], keys.pairs[1]);
      multiply_add(scores[i % 2], queries[i / 2 * 2 + 1], keys.pairs[2], keys.pairs[3]);
    }
    for (int i = 0; i < 8; ++i)
      scores[i / 4][i % 4] = key + 8 * (i / 4) + 2 * t + i % 2 < tile.end ? scores[i / 4][i % 4] * scale : -1e30F;
    const float shrink[2] = {softmax.advance(scores, 0), softmax.advance(scores, 1)};
    const Pair weights[4] = {pack(scores[0][0], scores[0][1]), pack(scores[0][2], scores[0][3]),
                             pack(scores[1][0], scores[1][1]), pack(scores[1][2], scores[1][3])};
    for (int i = 0; i < 16 * kChunks; ++i) sums[i / 4][i % 4] *= shrink[i % 4 / 2];
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      const Quad upper = load(key + g, 2, chunk);
      const Quad lower = load(key + 8 + g, 2, chunk);
      for (int i = 0; i < 4; ++i) {
        const Pair b0 = transpose(upper.pairs[i]);
        multiply_add(sums[4 * chunk + i], weights, b0, transpose(lower.pairs[i]));
      }
    }
  }
  for (int half = 0; half < 2; ++half) {
    float total = softmax.total[half] + swap_lanes(softmax.total[half], 1);
    total += swap_lanes(total, 2);
    const int token = tile.first + g + 8 * half;
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      Quad out;
      for (int i = 0; i < 4; ++i)
        out.pairs[i] = pack(sums[4 * chunk + i][2 * half] / total, sums[4 * chunk + i][2 * half + 1] / total);
      if (token < tile.end) *reinterpret_cast<Quad*>(mixed + token * width + column + 16 * chunk) = out;
    }
  }
}

}  // namespace vl::cuda
