#pragma once

#include <span>
#include <string>
#include <vector>

#include "classify/linear.hpp"
#include "core/context.hpp"
#include "core/groups.hpp"
#include "lexicon/lexicon.hpp"
#include "study/result.hpp"

namespace vl::explicitness {

inline constexpr std::size_t kTextFeatures = 1 << 18;

/// What the default model reads in a song.
struct SongFeatures {
  SongFeatures() = default;
  SongFeatures(std::string_view lyrics, std::span<const Match> matches);

  /// Its distinct words and their runs of four letters, and the lexicon's terms in it, hashed. An index can come twice.
  SparseRow text;
  /// How much of each kind of term it has.
  std::vector<float> lexicon;
};

/// A linear SVM scores the text, and a logistic regression weighs that score with the lexicon's matches.
struct ScreeningModel {
  LinearModel text;
  /// Over the lexicon's features, then the text's score.
  LinearModel combination;
  /// The probabilities from which a song is explicit, and from which it goes to review.
  double explicit_from = 0.5;
  double review_from = 0.5;

  [[nodiscard]] double probability(const SongFeatures& song) const;
  /// The song's words that most raise its score, joined by commas.
  [[nodiscard]] std::string telling_words(std::string_view lyrics) const;

  [[nodiscard]] static ScreeningModel load(const SavedResult& saved);
  void save(Result& result) const;
};

struct Trained {
  ScreeningModel model;
  /// What cross-validation chose for it to read.
  std::string reads;
  /// By song, from models that saw nothing of its fold, not even in choosing what to read or where to cut.
  std::vector<double> probabilities;
  Classes predicted;
};

[[nodiscard]] Trained train_model(std::span<const SongFeatures> songs, const Classes& classes, const Labels& fold,
                                  const Context& context);

}  // namespace vl::explicitness
