#pragma once

#include <span>
#include <string>
#include <vector>

#include "text/word_corpus.hpp"

namespace vl {

/// The distinct words of each text that could label it: no stop words of its language or of English, and no
/// vocables, contractions, numbers or lone Latin letters.
[[nodiscard]] WordCorpus label_words(std::span<const std::string_view> texts,
                                     std::span<const std::string_view> languages);

struct KeyWord {
  std::string word;
  /// Half the log-likelihood ratio of `songs` against `expected`.
  double keyness = 0;
  /// How many of the group's songs hold the word, and how many would at the corpus's rate.
  std::size_t songs = 0;
  double expected = 0;
  /// At least three of the group's authors use it, and none accounts for most of its songs.
  bool is_shared = true;
};

/// For each group, the words that most set its songs apart, best first. A negative group is none.
///
/// Counting songs rather than uses keeps one hook from making a key word, and words that several authors use come
/// before any that belong to one or two.
[[nodiscard]] std::vector<std::vector<KeyWord>> key_words(const WordCorpus& corpus, std::span<const std::int32_t> group,
                                                          std::span<const std::int32_t> author, std::size_t count);

/// The first `count` words, joined by commas.
[[nodiscard]] std::string word_list(std::span<const KeyWord> words, std::size_t count);

/// The three best words that are not forms of one another, joined by commas.
[[nodiscard]] std::string label_of(std::span<const KeyWord> words);

}  // namespace vl
