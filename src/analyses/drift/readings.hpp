#pragma once

#include "analyses/drift/groups.hpp"

namespace vl::drift {

/// A song in the forms that the measures compare.
struct Reading {
  const Song* song = nullptr;
  std::int32_t group = 0;
  std::int32_t unit = 0;
  std::vector<std::string> portions;
  /// Empty until they are chosen.
  std::string themes;
  /// Its nouns, verbs and adjectives, each followed by a line break: as written, and as lemmas.
  std::string written;
  std::string lemmas;
  /// Likewise its distinct words and pairs of words that could name a theme.
  std::string phrases;
  std::size_t words = 0;
  std::size_t words_in_distinct_lines = 0;
  /// Why the language model gave nothing for it, if it did not.
  std::string refusal;
};

/// Stanzas, with long ones and texts without any cut into runs of lines.
[[nodiscard]] std::vector<std::string> portions_of(std::string_view lyrics, bool with_repeats);

/// By our own tables, group after group.
[[nodiscard]] std::vector<Reading> read_songs(const Corpus& corpus, const Groups& groups, const Options& options);

/// Replaces whatever the options ask of a language model.
void ask_language_model(std::span<Reading> readings, const Options& options, const AnalysisInput& input);

/// Gives each song the five of its phrases nearest to its vector or, without a cache, its commonest for their rarity.
void choose_themes(std::span<Reading> readings, const Matrix& song_vectors, VectorCache* cache);

}  // namespace vl::drift
