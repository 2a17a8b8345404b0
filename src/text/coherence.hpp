#pragma once

#include <span>
#include <vector>

#include "core/matrix.hpp"
#include "text/keyness.hpp"

namespace vl {

/// How often words occur in the same texts. Each text must list its words once.
class Cooccurrence {
 public:
  explicit Cooccurrence(const WordCorpus& corpus);

  /// The mean normalised pointwise mutual information of each pair of the words that the corpus has; NaN without a
  /// pair.
  [[nodiscard]] double coherence(std::span<const KeyWord> words) const;

  /// Narrows each group's candidates to `count` words that are its own and that occur together.
  [[nodiscard]] std::vector<std::vector<KeyWord>> most_coherent(std::vector<std::vector<KeyWord>> groups,
                                                                std::size_t count) const;

 private:
  /// Between every two of the words, with zero on the diagonal.
  [[nodiscard]] Grid<double> associations(std::span<const KeyWord> words) const;

  const WordCorpus* corpus_;
  /// Per word, the texts that hold it.
  std::vector<std::vector<std::int32_t>> holders_;
};

}  // namespace vl
