#pragma once

#include <deque>
#include <memory>

#include "analyses/drift/options.hpp"
#include "pairs/similarity.hpp"

namespace vl::drift {

/// Some texts of one song, in its language.
struct SongTexts {
  std::vector<std::string_view> texts;
  std::string_view language;
};

/// One of the models that songs are compared by. The vectors that it gives live as long as it does.
class TextModel {
 public:
  TextModel(const Embedder& embedder, const AnalysisInput& input);

  [[nodiscard]] const Embedder& embedder() const { return cache_.encoder(); }
  /// Null for a model that gives a vector a token.
  [[nodiscard]] VectorCache* cache() { return by_token_ == nullptr ? &cache_ : nullptr; }

  [[nodiscard]] NestedVectors vectors(std::span<const SongTexts> songs);
  /// A text of each row of `vectors`.
  [[nodiscard]] NestedVectors one_each(Matrix vectors);

 private:
  [[nodiscard]] Matrix token_vectors(std::span<const SongTexts> songs, Progress& progress) const;

  VectorCache cache_;
  const Encoder* by_token_;
  const Context* context_;
  std::deque<Matrix> kept_;
};

/// The encoders that the user named, or else the one that suits the songs, and any endpoint.
struct Models {
  Models(const Options& options, const AnalysisInput& input);

  std::unique_ptr<Embedder> remote;
  std::deque<TextModel> all;
};

}  // namespace vl::drift
