#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "core/context.hpp"
#include "core/fields.hpp"
#include "core/matrix.hpp"
#include "encoder/embedder.hpp"
#include "encoder/model.hpp"

namespace vl {

struct Tokenizer;
class Encoder;
class Gpu;
class Transformer;

inline constexpr const char* kEnglishModel = "sentence-transformers/all-MiniLM-L6-v2";
inline constexpr const char* kMultilingualModel = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

struct EncoderOptions {
  std::string model = "auto";
  std::string precision = "auto";
  std::string device = "auto";
  std::string prefix;
  /// When set, it encodes on the encoder's behalf, as a cluster does, with this many threads in all.
  std::function<Matrix(const Encoder&, std::span<const std::string_view>)> delegate;
  std::size_t delegate_threads = 0;
};

void describe(Fields& fields, EncoderOptions& options);

/// What a model expects before texts that are compared with one another, where its files do not say.
[[nodiscard]] std::string prefix_for_similarity(const std::string& model);

/// Turns texts into vectors as sentence-transformers does. A text's vector does not depend on the texts around it.
class Encoder final : public Embedder {
 public:
  /// Downloads the model if needed, and checks that it can be run. The weights are prepared on first use.
  Encoder(EncoderOptions options, const Context& context);
  ~Encoder() override;

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Tokenizer& tokenizer() const { return *tokenizer_; }
  [[nodiscard]] const std::string& precision() const { return options_.precision; }

  [[nodiscard]] std::string name() const override { return model_.display_name(); }
  [[nodiscard]] std::string description() const override;
  [[nodiscard]] std::size_t dimensions() const override { return model_.shape.hidden; }
  [[nodiscard]] std::size_t capacity() const override;
  [[nodiscard]] std::size_t count_tokens(std::string_view text) const override;
  [[nodiscard]] std::size_t threads() const override;
  [[nodiscard]] Digest digest() const override;
  [[nodiscard]] Matrix encode(std::span<const std::string_view> texts, Progress* progress) const override;

  /// For a ColBERT model, each text's unit token vectors. `language` is an ISO code, and chooses X-MOD's adapters.
  [[nodiscard]] std::vector<Matrix> encode_tokens(std::span<const std::string_view> texts, std::string_view language,
                                                  Progress* progress) const;

 private:
  [[nodiscard]] const Transformer& transformer() const;

  EncoderOptions options_;
  Model model_;
  std::unique_ptr<const Tokenizer> tokenizer_;
  std::unique_ptr<const Gpu> gpu_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const Transformer> transformer_;
  mutable std::optional<Digest> digest_;
};

}  // namespace vl
