#pragma once

#include <string>

#include "encoder/linear.hpp"
#include "encoder/model.hpp"
#include "encoder/safetensors.hpp"

namespace vl {

struct LayerNorm {
  Matrix gain;
  Matrix shift;
};

/// The linear parts of a layer. The first holds the queries, keys and values.
enum Part : std::uint8_t { kProjections, kAttentionOutput, kExpansion, kContraction, kParts };

/// A checkpoint's tensors, by their place in the network. Any that is absent or misshapen throws InputError.
class Weights {
 public:
  explicit Weights(const Model& model);

  [[nodiscard]] Tensor table(const std::string& kind) const;
  /// With the first token type's row added in.
  [[nodiscard]] Matrix positions() const;
  [[nodiscard]] LayerNorm embedding_norm() const { return norm("embeddings"); }
  [[nodiscard]] LayerNorm attention_norm(std::size_t layer) const;
  [[nodiscard]] LayerNorm output_norm(std::size_t layer) const;
  [[nodiscard]] LinearWeights linear(std::size_t layer, std::size_t part) const;
  /// One half of X-MOD's bottleneck for a language.
  [[nodiscard]] LinearWeights adapter(std::size_t layer, const std::string& language, bool is_first) const;
  /// ColBERT's, from the last layer to its token vectors.
  [[nodiscard]] LinearWeights token_projection() const;

 private:
  [[nodiscard]] LayerNorm norm(const std::string& owner) const;
  /// The named parts, one above another.
  [[nodiscard]] LinearWeights stacked(std::size_t layer, std::span<const std::string> names, std::size_t outputs,
                                      std::size_t inputs) const;

  Safetensors file_;
  ModelShape shape_;
  std::string root_;
};

}  // namespace vl
