#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "encoder/tokenizer/vocabulary.hpp"

namespace vl {

/// Splits a word greedily, longest piece first. A word that cannot be covered is one unknown token.
struct WordPiece {
  Vocabulary vocabulary;
  std::string continuation;
  std::size_t longest_word = 0;
  TokenId unknown = 0;

  void split(std::string_view word, std::vector<TokenId>& ids) const;
};

/// Splits a word into its likeliest pieces. A run of unknown characters is one unknown token.
struct Unigram {
  Vocabulary vocabulary;
  std::vector<double> scores;
  double unknown_score = 0;
  TokenId unknown = 0;

  void split(std::string_view word, std::vector<TokenId>& ids) const;
};

}  // namespace vl
