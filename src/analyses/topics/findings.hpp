#pragma once

#include <string>
#include <vector>

#include "analyses/topics/model.hpp"

namespace vl::topics {

/// The corpus under a model. Lists are by topic number, unless they are the assignment's.
struct Topics {
  const Corpus* corpus = nullptr;
  const TopicModel* model = nullptr;
  /// Less the model's origin.
  const Matrix* vectors = nullptr;
  Assignment songs;
  std::vector<std::size_t> sizes;
  /// The numbers in use, the largest topic first.
  std::vector<std::int32_t> ranked;
  std::vector<std::string> labels;
  /// By song: its stanzas' topics.
  std::vector<std::string> stanza_topics;

  /// "3 sea, ship, sail"
  [[nodiscard]] std::string name(std::int32_t topic) const { return std::to_string(topic) + " " + labels[topic]; }
};

// Each of these adds its tables, findings, figures and methods to the result.

/// Also sets the labels and the stanzas' topics.
void describe_words(Topics& topics, const Options& options, const AnalysisInput& input, Result& result);
void describe_genres(const Topics& topics, Result& result);
void describe_time(const Topics& topics, const Options& options, const Context& context, Result& result);

}  // namespace vl::topics
