#pragma once

#include "encoder/embedder.hpp"
#include "endpoint/client.hpp"
#include "study/reply_cache.hpp"

namespace vl {

class RemoteEmbedder final : public Embedder {
 public:
  /// Asks the server how long its vectors are, unless `cache` knows.
  RemoteEmbedder(Endpoint endpoint, const ReplyCache& cache);

  [[nodiscard]] std::string name() const override { return endpoint_.model; }
  [[nodiscard]] std::string description() const override { return name() + ", through an embedding endpoint"; }
  [[nodiscard]] std::size_t dimensions() const override { return dimensions_; }
  [[nodiscard]] std::size_t capacity() const override { return 8000; }
  /// A guess, since the server's tokenizer is not known.
  [[nodiscard]] std::size_t count_tokens(std::string_view text) const override { return 1 + text.size() / 4; }
  [[nodiscard]] std::size_t threads() const override { return 2; }
  [[nodiscard]] Digest digest() const override {
    return Hasher().add("endpoint").add(endpoint_.url).add(endpoint_.model).digest();
  }
  [[nodiscard]] Matrix encode(std::span<const std::string_view> texts, Progress* progress) const override;

 private:
  [[nodiscard]] std::vector<std::vector<float>> fetch(std::span<const std::string_view> texts) const;

  Endpoint endpoint_;
  std::size_t dimensions_ = 0;
};

}  // namespace vl
