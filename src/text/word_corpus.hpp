#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "text/word_index.hpp"
#include "text/words.hpp"

namespace vl {

/// Texts as sequences of word ids, numbered in order of first appearance.
struct WordCorpus {
  WordIndex words;
  std::vector<std::vector<std::int32_t>> texts;
};

using EmitWord = std::function<void(std::string_view word)>;

/// Calls `read(i, emit)` for each text, on several threads.
[[nodiscard]] WordCorpus index_words(std::size_t texts, const std::function<void(std::size_t, const EmitWord&)>& read);

}  // namespace vl
