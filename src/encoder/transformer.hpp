#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "encoder/linear.hpp"
#include "encoder/model.hpp"
#include "encoder/safetensors.hpp"
#include "encoder/tokenizer/vocabulary.hpp"
#include "linalg/product.hpp"

namespace vl {

/// Texts' tokens end to end, without padding. Text i is ids[starts[i] .. starts[i + 1]).
struct TokenBatch {
  std::vector<TokenId> ids;
  std::vector<std::size_t> starts{0};

  [[nodiscard]] std::size_t texts() const { return starts.size() - 1; }
};

/// The layers of a BERT or RoBERTa encoder. It runs on the calling thread; threads may share it.
class Transformer {
 public:
  /// For int8, `examples` are run in fp32 first to show what each layer's inputs are like.
  Transformer(const Model& model, Element precision, const TokenBatch& examples);

  /// Throws InputError unless the weights file is whole and covers the tokenizer's ids. It is quick.
  static void check(const Model& model, std::size_t vocabulary_size);

  /// One row per token, valid until this thread's next call.
  [[nodiscard]] const float* run(const TokenBatch& batch) const;

 private:
  enum Part : std::uint8_t { kProjections, kAttentionOutput, kExpansion, kContraction, kParts };
  struct LayerNorm {
    Matrix gain;
    Matrix shift;
  };
  struct Layer {
    std::array<std::unique_ptr<Linear>, kParts> linear;
    LayerNorm after_attention;
    LayerNorm after_feed_forward;
  };
  class Weights;
  /// Sees the rows that enter each linear part, from token `first` on.
  using Observer = std::function<void(Part part, const float* rows, std::size_t first, std::size_t count)>;

  void quantize(const Weights& weights, const TokenBatch& examples);
  [[nodiscard]] float* embed(const TokenBatch& batch) const;
  void run_layer(const Layer& layer, const TokenBatch& batch, float* states, const Observer& observe) const;
  void add_and_normalize(float* rows, const float* addends, std::size_t count, const LayerNorm& norm) const;

  ModelShape shape_;
  /// Left in the mapped file: it is most of a multilingual model, and a corpus touches little of it.
  Tensor words_;
  /// With the first token type's row added in.
  Matrix positions_;
  LayerNorm embedding_norm_;
  std::vector<Layer> layers_;
};

}  // namespace vl
