#pragma once

#include "analyses/topics/findings.hpp"
#include "text/word_corpus.hpp"

namespace vl::topics {

/// Every song's distinct stanzas, end to end, with the words that could label them.
struct Stanzas {
  explicit Stanzas(const Corpus& corpus);

  std::vector<std::string_view> texts;
  /// Song i has texts[starts[i] .. starts[i + 1]).
  std::vector<std::size_t> starts{0};
  std::vector<std::vector<std::int32_t>> words;
  /// The same words by song, which spares reading the lyrics twice.
  WordCorpus songs;
};

/// Adds the table topics.stanzas and its method, and sets each song's list of topics.
void describe_stanzas(Topics& topics, const Stanzas& stanzas, const Options& options, VectorCache* cache,
                      Result& result);

}  // namespace vl::topics
