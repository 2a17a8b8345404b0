#include "encoder/weights.hpp"

#include <fmt/format.h>

#include <array>

namespace vl {

Weights::Weights(const Model& model) : file_(model.weights), shape_(model.shape) {
  // A checkpoint saved with a task head nests the encoder under its family's name.
  for (const std::string nest : {"bert.", "roberta."}) {
    if (file_.contains(nest + "embeddings.word_embeddings.weight")) root_ = nest;
  }
}

Tensor Weights::table(const std::string& kind) const {
  return file_.tensor(fmt::format("{}embeddings.{}_embeddings.weight", root_, kind), Safetensors::kAnyRows,
                      shape_.hidden);
}

Matrix Weights::positions() const {
  Matrix rows = table("position").matrix();
  const Matrix types = table("token_type").matrix();
  for (std::size_t i = 0; i < rows.rows(); ++i) add_scaled(rows.row(i), types.row(0), 1);
  return rows;
}

LayerNorm Weights::norm(const std::string& owner) const {
  const std::string name = root_ + owner + ".LayerNorm.";
  const bool old_names = file_.contains(name + "gamma");
  return {.gain = file_.tensor(name + (old_names ? "gamma" : "weight"), 1, shape_.hidden).matrix(),
          .shift = file_.tensor(name + (old_names ? "beta" : "bias"), 1, shape_.hidden).matrix()};
}

LayerNorm Weights::attention_norm(std::size_t layer) const {
  return norm(fmt::format("encoder.layer.{}.attention.output", layer));
}

LayerNorm Weights::output_norm(std::size_t layer) const { return norm(fmt::format("encoder.layer.{}.output", layer)); }

LinearWeights Weights::stacked(std::size_t layer, std::span<const std::string> names, std::size_t outputs,
                               std::size_t inputs) const {
  LinearWeights result{.weights = Matrix(names.size() * outputs, inputs),
                       .bias = Buffer<float>(names.size() * outputs)};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string name = fmt::format("{}encoder.layer.{}.{}.", root_, layer, names[i]);
    file_.tensor(name + "weight", outputs, inputs).read(0, {&result.weights(i * outputs, 0), outputs * inputs});
    file_.tensor(name + "bias", 1, outputs).read(0, {&result.bias[i * outputs], outputs});
  }
  return result;
}

LinearWeights Weights::linear(std::size_t layer, std::size_t part) const {
  static const std::array<std::vector<std::string>, kParts> names{
      {{"attention.self.query", "attention.self.key", "attention.self.value"},
       {"attention.output.dense"},
       {"intermediate.dense"},
       {"output.dense"}}};
  LinearWeights result = stacked(layer, names.at(part), part == kExpansion ? shape_.feed_forward : shape_.hidden,
                                 part == kContraction ? shape_.feed_forward : shape_.hidden);
  result.ends_in_gelu = part == kExpansion;
  result.follows_gelu = part == kContraction;
  return result;
}

LinearWeights Weights::adapter(std::size_t layer, const std::string& language, bool is_first) const {
  const std::string name = fmt::format("output.adapter_modules.{}.dense{}", language, is_first ? 1 : 2);
  LinearWeights result = stacked(layer, {&name, 1}, is_first ? shape_.bottleneck : shape_.hidden,
                                 is_first ? shape_.hidden : shape_.bottleneck);
  result.ends_in_gelu = is_first;
  return result;
}

LinearWeights Weights::token_projection() const {
  Matrix weights = file_.tensor("linear.weight", Safetensors::kAnyRows, shape_.hidden).matrix();
  const std::size_t outputs = weights.rows();
  return {.weights = std::move(weights), .bias = Buffer<float>(outputs)};
}

}  // namespace vl
