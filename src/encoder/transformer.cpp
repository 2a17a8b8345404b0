#include "encoder/transformer.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "encoder/row_kernels.hpp"

namespace vl {

std::vector<std::int32_t> TokenBatch::positions(const ModelShape& shape) const {
  std::vector<std::int32_t> rows;
  rows.reserve(ids.size());
  for (std::size_t text = 0; text < texts(); ++text) {
    std::int32_t position = shape.padding_id;
    for (std::size_t token = starts[text]; token < starts[text + 1]; ++token)
      rows.push_back(ids[token] == shape.padding_id ? ids[token] : ++position);
  }
  return rows;
}

void Transformer::check(const Model& model, std::size_t vocabulary_size) {
  const Weights weights(model);
  if (weights.table("word").rows < vocabulary_size)
    refuse_model(model.name, "its tokenizer does not match its weights");
  if (weights.table("position").rows < model.max_tokens + (model.shape.padding_id + 1)) {
    refuse_model(model.name, "its weights have fewer positions than config.json says");
  }
}

Transformer::Transformer(const Model& model, Element precision, const TokenBatch& examples)
    : shape_(model.shape),
      weights_(model),
      words_(weights_.table("word")),
      positions_(weights_.positions()),
      embedding_norm_(weights_.embedding_norm()) {
  for (std::size_t i = 0; i < shape_.layers; ++i)
    layers_.push_back({.after_attention = weights_.attention_norm(i), .after_feed_forward = weights_.output_norm(i)});
  if (model.is_colbert()) {
    const LinearWeights projection = weights_.token_projection();
    token_dimensions_ = projection.weights.rows();
    if (token_dimensions_ % 16 != 0) refuse_model(model.name, "the width of its token vectors is not a multiple of 16");
    projection_ = make_fp32_linear(projection);
  }
  const auto make_linear = precision == Element::bf16 ? make_bf16_linear : make_fp32_linear;
  parallel_for(shape_.layers * kParts, [&](std::size_t i) {
    layers_[i / kParts].linear.at(i % kParts) = make_linear(weights_.linear(i / kParts, i % kParts));
  });
  if (precision == Element::int8) quantize(examples);
}

void Transformer::quantize(const TokenBatch& examples) {
  std::vector<Matrix> inputs;
  float* states = embed(examples);
  for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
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
        make_int8_linear(weights_.linear(i / kParts, i % kParts), inputs[i], best_int8_kernel());
  });
  attend_ = attend_roughly;
}

const Transformer::Adapter* Transformer::adapters(const std::string& language) const {
  if (language.empty()) return nullptr;
  const std::scoped_lock lock(mutex_);
  std::vector<Adapter>& all = adapters_[language];
  for (std::size_t i = all.size(); i < shape_.layers; ++i)
    all.push_back({make_fp32_linear(weights_.adapter(i, language, true)),
                   make_fp32_linear(weights_.adapter(i, language, false))});
  return all.data();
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
  const std::vector<std::int32_t> positions = batch.positions(shape_);
  for (std::size_t token = 0; token < positions.size(); ++token) {
    float* row = &states[token * shape_.hidden];
    words_.read(batch.ids[token], {row, shape_.hidden});
    add_and_normalize(row, &positions_(positions[token], 0), 1, embedding_norm_);
  }
  return states.data();
}

void Transformer::run_layer(std::size_t number, const TokenBatch& batch, float* states, const Observer& observe) const {
  const Layer& layer = layers_[number];
  const Adapter* adapter = adapters(batch.adapter);
  const std::size_t hidden = shape_.hidden;
  const std::size_t tokens = batch.ids.size();
  thread_local std::array<Buffer<float>, 4> scratch;
  float* projections = grown(scratch[0], round_up(tokens, kTileRows) * 3 * hidden);
  float* mixed = grown(scratch[1], round_up(tokens, kTileRows) * hidden);
  float* expanded = grown(scratch[2], kTileRows * std::max(shape_.feed_forward, shape_.bottleneck));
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
      attend_(projections + start * 3 * hidden, batch.starts[text + 1] - start, shape_.heads, hidden,
              mixed + start * hidden);
    }
    for (; finished < tokens && finished + tile_size(finished) <= batch.starts[text]; finished += kTileRows) {
      float* tile = states + finished * hidden;
      apply(kAttentionOutput, mixed + finished * hidden, finished, update);
      add_and_normalize(tile, update, tile_size(finished), layer.after_attention);
      if (observe) {
        apply(kExpansion, tile, finished, expanded);
        apply(kContraction, expanded, finished, update);
      } else {
        layer.linear[kExpansion]->apply_with(*layer.linear[kContraction], tile, tile_size(finished), expanded, update);
      }
      add_and_normalize(tile, update, tile_size(finished), layer.after_feed_forward);
      if (adapter == nullptr) continue;
      adapter[number][0]->apply_with(*adapter[number][1], tile, tile_size(finished), expanded, update);
      add_and_normalize(tile, update, tile_size(finished), layer.after_feed_forward);
    }
  }
}

const float* Transformer::run(const TokenBatch& batch) const {
  float* states = embed(batch);
  for (std::size_t layer = 0; layer < layers_.size(); ++layer) run_layer(layer, batch, states, {});
  return states;
}

Matrix Transformer::project(const float* states, std::size_t tokens) const {
  Matrix vectors(round_up(tokens, kTileRows), token_dimensions_);
  for (std::size_t first = 0; first < tokens; first += kTileRows)
    projection_->apply(states + first * shape_.hidden, std::min(kTileRows, tokens - first), &vectors(first, 0));
  return unit_rows(std::move(vectors));
}

}  // namespace vl
