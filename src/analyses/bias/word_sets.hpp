#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "analyses/bias/options.hpp"

namespace vl::bias {

struct WordSet {
  std::string name;
  std::vector<std::string> words;
};

/// A target set, or two to contrast.
struct Target {
  std::string name;
  WordSet own;
  WordSet rival;
};

struct WordSets {
  std::array<WordSet, 2> attributes;
  std::vector<Target> targets;
  /// Some of them are the paper's.
  bool are_english = true;
  std::set<std::string, std::less<>> all_words;
};

/// The paper's sets, with the user's in their place. Throws InputError.
[[nodiscard]] WordSets read_word_sets(const Options& options);

/// With fewer of a set's words than this, a score would rest on a few of them.
[[nodiscard]] std::size_t fewest_words(const WordSet& set);

}  // namespace vl::bias
