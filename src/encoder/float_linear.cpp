#include "encoder/linear.hpp"
#include "encoder/row_kernels.hpp"
#include "linalg/product.hpp"

namespace vl {
namespace {

/// The values as the product takes them. The result is valid until this thread's next call.
const void* prepared(const float* values, std::size_t size, Element wanted, Element used) {
  if (wanted == Element::fp32) return values;
  thread_local Buffer<std::uint16_t> halves;
  thread_local Buffer<float> widened;
  narrow_to_bf16(values, size, grown(halves, size));
  if (used == Element::bf16) return halves.data();
  widen_from_bf16(halves.data(), size, grown(widened, size));
  return widened.data();
}

class FloatLinear final : public Linear {
 public:
  FloatLinear(const LinearWeights& layer, Element wanted)
      : wanted_(wanted),
        used_(has_bf16_instructions() ? wanted : Element::fp32),
        inputs_(layer.weights.columns()),
        product_(used_, prepared(layer.weights.data(), layer.weights.values().size(), wanted_, used_),
                 layer.weights.rows(), inputs_),
        bias_(layer.bias),
        ends_in_gelu_(layer.ends_in_gelu) {}

  void apply(const float* rows, std::size_t count, float* result) const override {
    product_.multiply(prepared(rows, kTileRows * inputs_, wanted_, used_), result);
    for (std::size_t r = 0; r < count; ++r)
      add_bias(result + r * bias_.size(), bias_.data(), bias_.size(), ends_in_gelu_);
  }

 private:
  Element wanted_;
  Element used_;
  std::size_t inputs_;
  TileProduct product_;
  Buffer<float> bias_;
  bool ends_in_gelu_;
};

}  // namespace

std::unique_ptr<Linear> make_fp32_linear(const LinearWeights& layer) {
  return std::make_unique<FloatLinear>(layer, Element::fp32);
}

std::unique_ptr<Linear> make_bf16_linear(const LinearWeights& layer) {
  return std::make_unique<FloatLinear>(layer, Element::bf16);
}

}  // namespace vl
