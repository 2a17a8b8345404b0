#include <algorithm>
#include <array>
#include <cmath>

#include "encoder/linear.hpp"
#include "encoder/row_kernels.hpp"

namespace vl {
namespace {

constexpr float kTiny = 1e-20F;
/// Rows are rounded a few at a time, so that none waits for the divisions that find its step.
constexpr std::size_t kRowsAtOnce = 4;
constexpr float kRoundingSlack = NarrowProduct::kRoundingSlack;

/// Per input channel, what is subtracted and what is then multiplied in before rounding.
struct Conditioning {
  Buffer<float> offset;
  Buffer<float> factor;
};

/// Transformers have a few channels far larger than the rest, which would use up the 8 bits. Their constant part
/// moves into the bias, and part of their spread into the weights (as in SmoothQuant).
Conditioning condition(const LinearWeights& layer, const Matrix& typical, std::span<const float> mean) {
  const std::size_t inputs = typical.columns();
  Conditioning result{.offset = Buffer<float>(inputs), .factor = Buffer<float>(inputs)};
  if (!layer.follows_gelu) std::ranges::copy(mean, result.offset.begin());

  // These were tuned for fidelity on both MiniLM models; it varies little around them.
  const float floor = layer.follows_gelu ? 0.5F : 0.1F;
  const float input_power = layer.follows_gelu ? 0.2F : 0.3F;
  constexpr float kWeightPower = 0.3F;

  const auto spreads = [&](const Matrix& matrix, std::span<const float> centre) {
    std::vector<float> squares(inputs);
    for (std::size_t r = 0; r < matrix.rows(); ++r) {
      for (std::size_t i = 0; i < inputs; ++i) squares[i] += (matrix(r, i) - centre[i]) * (matrix(r, i) - centre[i]);
    }
    // A few examples cannot show that a channel is always quiet, so each is drawn towards the median.
    std::vector<float> sorted = squares;
    std::ranges::nth_element(sorted, sorted.begin() + static_cast<std::ptrdiff_t>(inputs / 2));
    for (float& square : squares) square = (square + kTiny) / (sorted[inputs / 2] + kTiny) + floor;
    return squares;
  };
  const auto input_spread = spreads(typical, result.offset);
  const auto weight_spread = spreads(layer.weights, std::vector<float>(inputs));
  for (std::size_t i = 0; i < inputs; ++i)
    result.factor[i] = std::pow(weight_spread[i], kWeightPower) / std::pow(input_spread[i], input_power);
  return result;
}

class Int8Linear final : public Linear {
 public:
  Int8Linear(const LinearWeights& layer, const Matrix& typical, Int8Kernel kernel)
      : inputs_(layer.weights.columns()),
        outputs_(layer.weights.rows()),
        is_narrow_(kernel == Int8Kernel::narrow),
        centre_(is_narrow_ && !layer.follows_gelu ? 128 : 0),
        // Sparse inputs have their norm in a few values, which need more of the range than dense ones do.
        input_norm_(layer.follows_gelu ? 255 : 181),
        ends_in_gelu_(layer.ends_in_gelu),
        column_scale_(outputs_),
        column_sum_(outputs_),
        bias_(layer.bias) {
    const Matrix mean = mean_row(typical);
    conditioning_ = condition(layer, typical, mean.values());
    product_ = std::make_unique<ByteProduct>(quantize_weights(layer.weights, mean.values()), centre_, kernel);
  }

  void apply(const float* rows, std::size_t count, float* result) const override {
    const Steps steps = multiply(count, [&](std::size_t r, float*) { return rows + r * inputs_; }, result);
    for (std::size_t r = 0; r < count; ++r) finish(result, r, steps, result + r * outputs_);
  }

  /// Each row between the layers is rounded again while it is in the nearest cache.
  void apply_with(const Linear& next, const float* rows, std::size_t count, float* between,
                  float* result) const override {
    const auto& second = dynamic_cast<const Int8Linear&>(next);
    const Steps steps = multiply(count, [&](std::size_t r, float*) { return rows + r * inputs_; }, between);
    const Steps later =
        second.multiply(count, [&](std::size_t r, float* room) { return finish(between, r, steps, room); }, result);
    for (std::size_t r = 0; r < count; ++r) second.finish(result, r, later, result + r * second.outputs_);
  }

 private:
  /// A value is size * (byte - zero).
  struct Step {
    float size = 0;
    int zero = 0;
  };
  using Steps = std::array<Step, kTileRows>;

  /// Leaves integers in `sums`. `input` gives a row by its number, and is lent room to make it in.
  template <class Input>
  Steps multiply(std::size_t count, const Input& input, float* sums) const {
    thread_local Buffer<std::uint8_t> tile;
    thread_local Buffer<float> scratch;
    grown(tile, kTileRows * inputs_);
    grown(scratch, kRowsAtOnce * inputs_);
    const auto row = [&](std::size_t r) { return &scratch[r % kRowsAtOnce * inputs_]; };
    Steps steps;
    for (std::size_t first = 0; first < count; first += kRowsAtOnce) {
      const std::size_t end = std::min(count, first + kRowsAtOnce);
      std::array<Range, kRowsAtOnce> ranges;
      for (std::size_t r = first; r < end; ++r) {
        ranges[r - first] = shift_and_scale(input(r, row(r)), conditioning_.offset.data(), conditioning_.factor.data(),
                                            inputs_, row(r));
      }
      for (std::size_t r = first; r < end; ++r) steps[r] = input_step(row(r), ranges[r - first]);
      for (std::size_t r = first; r < end; ++r)
        round_to_bytes(row(r), inputs_, 1 / steps[r].size, steps[r].zero, &tile[r * inputs_]);
    }
    product_->multiply(tile.data(), count, reinterpret_cast<std::int32_t*>(sums));
    return steps;
  }

  /// Turns one row of those sums into the layer's outputs, and returns `out`.
  float* finish(const float* sums, std::size_t row, const Steps& steps, float* out) const {
    rescale(reinterpret_cast<const std::int32_t*>(sums) + row * outputs_, outputs_, steps[row].size,
            static_cast<float>(steps[row].zero - centre_),
            {.column_scale = column_scale_.data(), .column_sum = column_sum_.data(), .bias = bias_.data()},
            ends_in_gelu_, out);
    return out;
  }

  [[nodiscard]] Step input_step(const float* row, Range range) const {
    if (centre_ != 0) {
      const float by_norm = largest_strand_norm(row, inputs_, 0) / (input_norm_ - kRoundingSlack);
      return {.size = std::max({kTiny, range.high / 127, range.low / -128, by_norm}), .zero = centre_};
    }
    float size = std::max(kTiny, (range.high - range.low) / 255);
    // The zero is rounded as well as the values, hence twice the slack.
    if (is_narrow_)
      size = std::max(size, largest_strand_norm(row, inputs_, range.low) / (input_norm_ - 2 * kRoundingSlack));
    return {.size = size, .zero = static_cast<int>(0.5F - range.low / size)};
  }

  [[nodiscard]] float weight_step(const float* row, Range range) const {
    const float by_range = std::max({kTiny, range.high / 127, range.low / -127});
    if (!is_narrow_) return by_range;
    float pair = 0;
    for (std::size_t i = 0; i < inputs_; i += 2) pair = std::max(pair, std::abs(row[i] + row[i + 1]));
    const float norm_limit = NarrowProduct::kStrandLimit / input_norm_ - kRoundingSlack;
    return std::max(
        {by_range, pair / (NarrowProduct::kPairLimit - 1), largest_strand_norm(row, inputs_, 0) / norm_limit});
  }

  /// Also sets each output's scale and sum, and corrects its bias so that the mean input gives the exact result.
  Grid<std::int8_t> quantize_weights(const Matrix& weights, std::span<const float> mean) {
    Grid<std::int8_t> rounded(outputs_, inputs_);
    const std::vector<float> zeros(inputs_);
    std::vector<float> inverse(inputs_);
    std::vector<float> conditioned_mean(inputs_);
    std::vector<float> row(inputs_);
    std::vector<std::uint8_t> bytes(inputs_);
    const std::vector<float> ones(inputs_, 1);
    std::ranges::transform(conditioning_.factor, inverse.begin(), [](float factor) { return 1 / factor; });
    shift_and_scale(mean.data(), conditioning_.offset.data(), conditioning_.factor.data(), inputs_,
                    conditioned_mean.data());
    for (std::size_t o = 0; o < outputs_; ++o) {
      const Range range = shift_and_scale(weights.row(o).data(), zeros.data(), inverse.data(), inputs_, row.data());
      column_scale_[o] = weight_step(row.data(), range);
      round_to_bytes(row.data(), inputs_, 1 / column_scale_[o], 128, bytes.data());
      std::ranges::transform(bytes, rounded.row(o).begin(), [](int byte) { return byte - 128; });
      std::ranges::copy(rounded.row(o), row.begin());
      column_sum_[o] = dot(row, ones);
      bias_[o] += dot(weights.row(o), mean) - column_scale_[o] * dot(row, conditioned_mean);
    }
    return rounded;
  }

  std::size_t inputs_;
  std::size_t outputs_;
  bool is_narrow_;
  /// The byte that the narrow product treats as zero.
  int centre_;
  /// The narrow product's budget for a strand of inputs, in steps. The weights get the rest.
  float input_norm_;
  bool ends_in_gelu_;
  Conditioning conditioning_;
  Buffer<float> column_scale_;
  Buffer<float> column_sum_;
  Buffer<float> bias_;
  std::unique_ptr<ByteProduct> product_;
};

}  // namespace

std::unique_ptr<Linear> make_int8_linear(const LinearWeights& layer, const Matrix& typical, Int8Kernel kernel) {
  return std::make_unique<Int8Linear>(layer, typical, kernel);
}

}  // namespace vl
