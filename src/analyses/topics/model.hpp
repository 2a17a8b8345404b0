#pragma once

#include <cmath>
#include <map>
#include <string>

#include "analyses/topics/options.hpp"
#include "hdbscan/hdbscan.hpp"

namespace vl::topics {

/// The fitted topics: all that is needed to give any song one. Lists are by fitted song.
struct TopicModel {
  /// What is subtracted from every song's vector.
  Matrix origin;
  Matrix vectors;
  /// Merging leaves gaps in the numbers.
  Labels topic;
  Grid<std::int32_t> neighbors;
  Matrix map;
  /// For the density method, the layout that was clustered, and its clustering's reach.
  Matrix reduced;
  Matrix reach;
  /// Adjusted mutual information between fits from other seeds, and the neighbour search's recall. NaN if not measured.
  double agreement = NAN;
  double recall = NAN;
  /// The user's edits so far.
  std::size_t merges = 0;
  std::map<std::int32_t, std::string> names;

  [[nodiscard]] static TopicModel load(const SavedResult& saved);
  /// Names are saved in the topics table instead.
  void save(Result& result) &&;
};

/// The labels that the user gave, by topic.
[[nodiscard]] std::map<std::int32_t, std::string> saved_names(const SavedResult& saved);

/// `space` has a row for each song of the corpus.
[[nodiscard]] TopicModel fit_model(const Corpus& corpus, const SongSpace& space, const FitOptions& options,
                                   const Context& context);

struct Assignment {
  Labels topic;
  /// -1 only when there are no topics at all.
  Labels nearest;
  std::vector<double> confidence;
  Matrix map;
  /// How many were not among the fitted songs.
  std::size_t strangers = 0;
};

/// Each song's result depends on its vector alone. A fitted song gets its fitted topic and place.
[[nodiscard]] Assignment assign(const TopicModel& model, const Matrix& vectors, const FitOptions& options,
                                const Context& context);

/// For each vector, the group whose centre is most like it. A centre of zeros is no group's.
[[nodiscard]] Labels nearest_centres(const Matrix& vectors, const Matrix& centres);

struct Merge {
  std::int32_t topic = 0;
  std::int32_t absorbs = 0;
  double distance = 0;
};

/// Ward's merges of the topics, nearest first.
[[nodiscard]] std::vector<Merge> hierarchy(const TopicModel& model);

/// Merges, reduces and renames. Throws InputError for a topic that the model lacks.
void apply_edits(TopicModel& model, const Options& options);

}  // namespace vl::topics
