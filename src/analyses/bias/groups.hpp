#pragma once

#include <string>
#include <vector>

#include "analyses/bias/word_sets.hpp"

namespace vl::bias {

/// Songs that get a model of their own.
struct Group {
  std::string by;
  std::string name;
  std::vector<std::int32_t> songs;
  std::size_t words = 0;
  /// Why it gets no model, if it does not.
  std::string note;
};

/// The songs that the sets can be measured in: with the paper's, the English ones.
[[nodiscard]] std::vector<std::int32_t> eligible_songs(const Corpus& corpus, const WordSets& sets);

/// A text for each song of the corpus, empty for those not among `songs`.
[[nodiscard]] WordCorpus training_texts(const Corpus& corpus, std::span<const std::int32_t> songs, const WordSets& sets,
                                        const Options& options);

/// Throws InputError for a column that the songs lack.
void check_groupings(const Corpus& corpus, const Options& options);

/// Those of one `by` stand together. `topics` may be null.
[[nodiscard]] std::vector<Group> make_groups(const Corpus& corpus, std::span<const std::int32_t> songs,
                                             const WordCorpus& texts, const SavedResult* topics,
                                             const Options& options);

}  // namespace vl::bias
