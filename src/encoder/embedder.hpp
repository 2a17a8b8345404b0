#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/context.hpp"
#include "core/digest.hpp"
#include "core/matrix.hpp"

namespace vl {

/// Anything that gives each text a vector: our encoder, or a server.
class Embedder {
 public:
  Embedder() = default;
  Embedder(const Embedder&) = delete;
  Embedder& operator=(const Embedder&) = delete;
  virtual ~Embedder() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  /// For the methods section.
  [[nodiscard]] virtual std::string description() const = 0;
  [[nodiscard]] virtual std::size_t dimensions() const = 0;
  /// How many of a text's own tokens are read before it is cut.
  [[nodiscard]] virtual std::size_t capacity() const = 0;
  [[nodiscard]] virtual std::size_t count_tokens(std::string_view text) const = 0;
  /// Its strength in CPU threads, which decides how much it is given at once.
  [[nodiscard]] virtual std::size_t threads() const = 0;
  /// Equal for embedders that give equal vectors.
  [[nodiscard]] virtual Digest digest() const = 0;

  /// One row per text. `progress`, if any, advances once per text.
  [[nodiscard]] virtual Matrix encode(std::span<const std::string_view> texts, Progress* progress) const = 0;
};

}  // namespace vl
