#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "core/context.hpp"
#include "core/fields.hpp"
#include "core/matrix.hpp"
#include "encoder/model.hpp"

namespace vl {

struct Tokenizer;
class Transformer;

inline constexpr const char* kEnglishModel = "sentence-transformers/all-MiniLM-L6-v2";
inline constexpr const char* kMultilingualModel = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

struct EncoderOptions {
  std::string model = "auto";
  std::string precision = "auto";
  std::string device = "auto";
  std::string prefix;
};

void describe(Fields& fields, EncoderOptions& options);

/// Turns texts into vectors as sentence-transformers does. A text's vector does not depend on the texts around it.
class Encoder {
 public:
  /// Downloads the model if needed, and checks that it can be run. The weights are prepared on first use.
  Encoder(const EncoderOptions& options, const Context& context);
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder();

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Tokenizer& tokenizer() const { return *tokenizer_; }
  [[nodiscard]] const std::string& precision() const { return precision_; }
  [[nodiscard]] std::size_t dimensions() const { return model_.shape.hidden; }
  /// How many of a text's own tokens are read before it is cut.
  [[nodiscard]] std::size_t capacity() const;
  /// Equal for encoders that give equal vectors.
  [[nodiscard]] Digest digest() const;

  /// One row per text. `progress` advances once per text.
  [[nodiscard]] Matrix encode(std::span<const std::string_view> texts, Progress* progress = nullptr) const;

 private:
  [[nodiscard]] const Transformer& transformer() const;

  Model model_;
  std::string precision_;
  std::unique_ptr<const Tokenizer> tokenizer_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const Transformer> transformer_;
  mutable std::optional<Digest> digest_;
};

}  // namespace vl
