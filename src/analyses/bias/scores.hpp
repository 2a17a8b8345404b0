#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "analyses/bias/groups.hpp"
#include "stats/summary.hpp"
#include "word2vec/weat.hpp"

namespace vl::bias {

using WordList = std::vector<std::string>;

/// What is scored in one group, and with which words.
struct Score {
  const Target* target = nullptr;
  WordList own;
  WordList rival;
  /// Why there is no score, or why it is only tentative.
  std::string note;

  Effect effect;
  Interval interval{NAN, NAN};
  Interval without_one{NAN, NAN};
  double p_value = NAN;
  double p_adjusted = NAN;
  double p_frequency = NAN;
  /// For each of `own`, then of `rival`.
  std::vector<double> associations;
  std::vector<double> effects_without;
  /// holds, tentative or noise; empty without a score.
  std::string verdict;
};

struct Measured {
  Group group;
  /// How often each word of the sets occurs, if it has a vector. Zero for pretrained vectors.
  std::map<std::string, std::size_t, std::less<>> counts;
  std::array<WordList, 2> attributes;
  std::vector<Score> scores;
  std::size_t vocabulary = 0;
  /// In word2vec's binary format; empty if none were trained.
  std::string vectors;
};

/// Decides the words of each score of these groups, from their `counts`.
void choose_words(std::span<Measured> groups, const WordSets& sets, bool shared);

/// Everything that the group's main model tells.
void score_model(Measured& measured, const WordVectors& model, std::uint64_t seed);

/// Each score in a further model, by those of its words that the model has. NaN where they are too few.
[[nodiscard]] std::vector<Effect> effects_in(const Measured& measured, const WordVectors& model);

/// Adds intervals from the further runs' effects. Unless they were `resampled`, they also join the estimate.
void add_intervals(Measured& measured, std::span<const std::vector<Effect>> runs, bool resampled);

void add_verdicts(std::span<Measured> groups);

}  // namespace vl::bias
