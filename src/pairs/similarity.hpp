#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "linalg/byte_product.hpp"

namespace vl {

using Songs = std::span<const std::int32_t>;

/// A symmetric similarity of two songs. Threads may share one.
class Similarity {
 public:
  /// Some songs, made ready to be compared with many others.
  class Columns {
   public:
    virtual ~Columns() = default;
    /// Writes a row for each of `rows`, each `stride` after the last.
    virtual void fill(Songs rows, float* out, std::size_t stride) const = 0;
  };
  /// This many columns stay in cache.
  static constexpr std::size_t kBestWidth = 256;

  virtual ~Similarity() = default;
  [[nodiscard]] virtual std::unique_ptr<Columns> columns(Songs songs) const = 0;
  [[nodiscard]] virtual float between(std::int32_t a, std::int32_t b) const = 0;
};

/// Songs made of texts, which are made of vectors. The vectors belong to someone else.
struct NestedVectors {
  std::size_t dimensions = 0;
  std::vector<const float*> vectors;
  /// Where each text's vectors and each song's texts start. Neither may be empty.
  std::vector<std::size_t> texts{0};
  std::vector<std::size_t> songs{0};
  /// What gives each vector unit length. make_vector_similarity fills it in.
  std::vector<float> scales;

  void end_text() { texts.push_back(vectors.size()); }
  void end_song() { songs.push_back(texts.size() - 1); }
};

/// The sum of the three highest similarities between two songs' texts, or of as many as there are. That of two texts
/// is their symmetric MaxSim, which for texts of one vector is the cosine.
[[nodiscard]] std::unique_ptr<Similarity> make_vector_similarity(NestedVectors songs,
                                                                 Int8Kernel kernel = best_int8_kernel());

/// How many words two songs share or, `with_repeats`, the sum of each word's lower count.
[[nodiscard]] std::unique_ptr<Similarity> make_overlap(std::span<const std::vector<std::int32_t>> songs,
                                                       bool with_repeats);

}  // namespace vl
