#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/context.hpp"
#include "core/fields.hpp"
#include "core/matrix.hpp"
#include "core/random.hpp"
#include "text/word_corpus.hpp"

namespace vl {

struct Word2vecOptions {
  std::string architecture = "skip-gram";
  int dimensions = 100;
  int window = 5;
  int negatives = 5;
  int min_count = 5;
  int epochs = 0;
  double sample = 1e-3;
  double alpha = 0.025;

  /// `epochs`, or what suits a text of this many words.
  [[nodiscard]] std::size_t epochs_for(std::size_t words) const;
};

void describe(Fields& fields, Word2vecOptions& options);

struct WordVectors {
  /// Commonest first.
  WordIndex words;
  Matrix vectors;
  /// These two are empty for vectors read from a file. `outputs` are the vectors of words as they are predicted.
  std::vector<std::size_t> counts;
  Matrix outputs;
};

/// Trains by negative sampling on the listed texts, which may repeat. It runs on the calling thread, so that it can
/// be repeated exactly; train several models at once to use several cores. `progress` advances by words.
[[nodiscard]] WordVectors train_word2vec(const WordCorpus& corpus, std::span<const std::int32_t> texts,
                                         const Word2vecOptions& options, Random random, Progress* progress = nullptr);

}  // namespace vl
