#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "encoder/attention.hpp"
#include "encoder/tokenizer/vocabulary.hpp"
#include "encoder/weights.hpp"
#include "linalg/product.hpp"

namespace vl {

/// Texts' tokens end to end, without padding. Text i is ids[starts[i] .. starts[i + 1]).
struct TokenBatch {
  std::vector<TokenId> ids;
  std::vector<std::size_t> starts{0};
  /// For X-MOD, the name of their adapters.
  std::string adapter;

  [[nodiscard]] std::size_t texts() const { return starts.size() - 1; }
  /// Each token's row among the position embeddings.
  [[nodiscard]] std::vector<std::int32_t> positions(const ModelShape& shape) const;
};

/// The layers of a BERT, RoBERTa or X-MOD encoder. It runs on the calling thread; threads may share it.
class Transformer {
 public:
  /// For int8, `examples` are run in fp32 first to show what each layer's inputs are like.
  Transformer(const Model& model, Element precision, const TokenBatch& examples);

  /// Throws InputError unless the weights file is whole and covers the tokenizer's ids. It is quick.
  static void check(const Model& model, std::size_t vocabulary_size);

  /// One row per token, valid until this thread's next call.
  [[nodiscard]] const float* run(const TokenBatch& batch) const;
  /// ColBERT's unit vector for each of those rows.
  [[nodiscard]] Matrix project(const float* states, std::size_t tokens) const;

 private:
  struct Layer {
    std::array<std::unique_ptr<Linear>, kParts> linear;
    LayerNorm after_attention;
    LayerNorm after_feed_forward;
  };
  using Adapter = std::array<std::unique_ptr<Linear>, 2>;
  /// Sees the rows that enter each linear part, from token `first` on.
  using Observer = std::function<void(Part part, const float* rows, std::size_t first, std::size_t count)>;

  void quantize(const TokenBatch& examples);
  /// One for each layer, read on first use, since there are 81 languages' worth. Null without adapters.
  [[nodiscard]] const Adapter* adapters(const std::string& language) const;
  [[nodiscard]] float* embed(const TokenBatch& batch) const;
  void run_layer(std::size_t number, const TokenBatch& batch, float* states, const Observer& observe) const;
  void add_and_normalize(float* rows, const float* addends, std::size_t count, const LayerNorm& norm) const;

  ModelShape shape_;
  Weights weights_;
  /// Left in the mapped file: it is most of a multilingual model, and a corpus touches little of it.
  Tensor words_;
  Matrix positions_;
  LayerNorm embedding_norm_;
  std::vector<Layer> layers_;
  decltype(&attend) attend_ = attend;
  std::unique_ptr<Linear> projection_;
  std::size_t token_dimensions_ = 0;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::vector<Adapter>> adapters_;
};

}  // namespace vl
