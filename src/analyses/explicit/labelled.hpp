#pragma once

#include "analyses/explicit/options.hpp"
#include "classify/sparse.hpp"

namespace vl::explicitness {

/// The songs to learn from. Every list has an entry for each.
struct Labelled {
  /// Places in the corpus.
  std::vector<std::int32_t> songs;
  Classes classes;
  /// What no fold may split.
  Labels group;
  Labels fold;
  /// Whether the groups are artists, rather than only a song's versions.
  bool by_artist = false;
  /// Before sampling.
  std::size_t available = 0;
  /// Places in these lists of the songs that are tested.
  std::vector<std::int32_t> tested;
};

/// Throws InputError if there are too few of either class.
[[nodiscard]] Labelled labelled_songs(const Corpus& corpus, const Options& options, std::uint64_t seed);

/// input, corrections or spotify.
[[nodiscard]] std::string_view label_source(const Corpus& corpus, std::size_t song);

}  // namespace vl::explicitness
