#include "encoder/transformer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "encoder/attention.hpp"
#include "encoder/row_kernels.hpp"

namespace vl {

/// The checkpoint's tensors, by their place in the network.
class Transformer::Weights {
 public:
  explicit Weights(const Model& model) : file_(model.weights), shape_(model.shape) {
    // A checkpoint saved with a task head nests the encoder under its family's name.
    for (const std::string nest : {"bert.", "roberta."}) {
      if (file_.contains(nest + "embeddings.word_embeddings.weight")) root_ = nest;
    }
  }

  [[nodiscard]] Tensor table(const std::string& kind) const {
    return file_.tensor(fmt::format("{}embeddings.{}_embeddings.weight", root_, kind), Safetensors::kAnyRows,
                        shape_.hidden);
  }

  [[nodiscard]] LayerNorm norm(const std::string& owner) const {
    const std::string name = root_ + owner + ".LayerNorm.";
    const bool old_names = file_.contains(name + "gamma");
    return {.gain = file_.tensor(name + (old_names ? "gamma" : "weight"), 1, shape_.hidden).matrix(),
            .shift = file_.tensor(name + (old_names ? "beta" : "bias"), 1, shape_.hidden).matrix()};
  }

  [[nodiscard]] LinearWeights linear(std::size_t layer, std::size_t part) const {
    static const std::array<std::vector<std::string>, kParts> names{
        {{"attention.self.query", "attention.self.key", "attention.self.value"},
         {"attention.output.dense"},
         {"intermediate.dense"},
         {"output.dense"}}};
    const std::size_t inputs = part == kContraction ? shape_.feed_forward : shape_.hidden;
    const std::size_t outputs = part == kExpansion ? shape_.feed_forward : shape_.hidden;
    const std::size_t stacked = names.at(part).size();
    LinearWeights result{.weights = Matrix(stacked * outputs, inputs),
                         .bias = Buffer<float>(stacked * outputs),
                         .ends_in_gelu = part == kExpansion,
                         .follows_gelu = part == kContraction};
    for (std::size_t i = 0; i < stacked; ++i) {
      const std::string name = fmt::format("{}encoder.layer.{}.{}.", root_, layer, names.at(part)[i]);
      file_.tensor(name + "weight", outputs, inputs).read(0, {&result.weights(i * outputs, 0), outputs * inputs});
      file_.tensor(name + "bias", 1, outputs).read(0, {&result.bias[i * outputs], outputs});
    }
    return result;
  }

 private:
  Safetensors file_;
  ModelShape shape_;
  std::string root_;
};

void Transformer::check(const Model& model, std::size_t vocabulary_size) {
  const Weights weights(model);
  if (weights.table("word").rows < vocabulary_size)
    refuse_model(model.name, "its tokenizer does not match its weights");
  if (weights.table("position").rows < model.max_tokens + (model.shape.padding_id + 1)) {
    refuse_model(model.name, "its weights have fewer positions than config.json says");
  }
}

Transformer::Transformer(const Model& model, Element precision, const TokenBatch& examples) : shape_(model.shape) {
  const Weights weights(model);
  words_ = weights.table("word");
  positions_ = weights.table("position").matrix();
  const Matrix types = weights.table("token_type").matrix();
  for (std::size_t i = 0; i < positions_.rows(); ++i) add_scaled(positions_.row(i), types.row(0), 1);
  embedding_norm_ = weights.norm("embeddings");
  for (std::size_t i = 0; i < shape_.layers; ++i) {
    layers_.push_back({.after_attention = weights.norm(fmt::format("encoder.layer.{}.attention.output", i)),
                       .after_feed_forward = weights.norm(fmt::format("encoder.layer.{}.output", i))});
  }
  const auto make_linear = precision == Element::bf16 ? make_bf16_linear : make_fp32_linear;
  parallel_for(shape_.layers * kParts, [&](std::size_t i) {
    layers_[i / kParts].linear.at(i % kParts) = make_linear(weights.linear(i / kParts, i % kParts));
  });
  if (precision == Element::int8) quantize(weights, examples);
}

void Transformer::quantize(const Weights& weights, const TokenBatch& examples) {
  std::vector<Matrix> inputs;
  float* states = embed(examples);
  for (const Layer& layer : layers_) {
    const std::size_t base = inputs.size();
    for (std::size_t part = 0; part < kParts; ++part) {
      inputs.emplace_back(examples.ids.size(), part == kContraction ? shape_.feed_forward : shape_.hidden);
    }
    run_layer(layer, examples, states, [&](Part part, const float* rows, std::size_t first, std::size_t count) {
      Matrix& seen = inputs[base + part];
      std::copy_n(rows, count * seen.columns(), &seen(first, 0));
    });
  }
  parallel_for(inputs.size(), [&](std::size_t i) {
    layers_[i / kParts].linear.at(i % kParts) =
        make_int8_linear(weights.linear(i / kParts, i % kParts), inputs[i], best_int8_kernel());
  });
}

void Transformer::add_and_normalize(float* rows, const float* addends, std::size_t count, const LayerNorm& norm) const {
  for (std::size_t at = 0; at < count * shape_.hidden; at += shape_.hidden) {
    vl::add_and_normalize(rows + at, addends + at, norm.gain.data(), norm.shift.data(), shape_.hidden,
                          shape_.layer_norm_epsilon);
  }
}

float* Transformer::embed(const TokenBatch& batch) const {
  thread_local Buffer<float> states;
  grown(states, round_up(batch.ids.size(), kTileRows) * shape_.hidden);
  for (std::size_t text = 0; text < batch.texts(); ++text) {
    std::int32_t position = shape_.padding_id;
    for (std::size_t token = batch.starts[text]; token < batch.starts[text + 1]; ++token) {
      const TokenId id = batch.ids[token];
      float* row = &states[token * shape_.hidden];
      words_.read(id, {row, shape_.hidden});
      add_and_normalize(row, &positions_(id == shape_.padding_id ? id : ++position, 0), 1, embedding_norm_);
    }
  }
  return states.data();
}

void Transformer::run_layer(const Layer& layer, const TokenBatch& batch, float* states, const Observer& observe) const {
  const std::size_t hidden = shape_.hidden;
  const std::size_t tokens = batch.ids.size();
  thread_local std::array<Buffer<float>, 4> scratch;
  float* projections = grown(scratch[0], round_up(tokens, kTileRows) * 3 * hidden);
  float* mixed = grown(scratch[1], round_up(tokens, kTileRows) * hidden);
  float* expanded = grown(scratch[2], kTileRows * shape_.feed_forward);
  float* update = grown(scratch[3], kTileRows * hidden);

  const auto tile_size = [&](std::size_t first) { return std::min(kTileRows, tokens - first); };
  const auto apply = [&](Part part, const float* rows, std::size_t first, float* result) {
    if (observe) observe(part, rows, first, tile_size(first));
    layer.linear.at(part)->apply(rows, tile_size(first), result);
  };
  // Each stage follows the last as closely as it can, while its rows are still in cache.
  std::size_t text = 0;
  std::size_t finished = 0;
  for (std::size_t first = 0; first < tokens; first += kTileRows) {
    apply(kProjections, states + first * hidden, first, projections + first * 3 * hidden);
    for (; text < batch.texts() && batch.starts[text + 1] <= first + kTileRows; ++text) {
      const std::size_t start = batch.starts[text];
      attend(projections + start * 3 * hidden, batch.starts[text + 1] - start, shape_.heads, hidden,
             mixed + start * hidden);
    }
    for (; finished < tokens && finished + tile_size(finished) <= batch.starts[text]; finished += kTileRows) {
      float* tile = states + finished * hidden;
      apply(kAttentionOutput, mixed + finished * hidden, finished, update);
      add_and_normalize(tile, update, tile_size(finished), layer.after_attention);
      apply(kExpansion, tile, finished, expanded);
      apply(kContraction, expanded, finished, update);
      add_and_normalize(tile, update, tile_size(finished), layer.after_feed_forward);
    }
  }
}

const float* Transformer::run(const TokenBatch& batch) const {
  float* states = embed(batch);
  for (const Layer& layer : layers_) run_layer(layer, batch, states, {});
  return states;
}

}  // namespace vl
