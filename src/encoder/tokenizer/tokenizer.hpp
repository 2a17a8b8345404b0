#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "encoder/model.hpp"
#include "encoder/tokenizer/normalizers.hpp"
#include "encoder/tokenizer/pieces.hpp"

namespace vl {

/// The pipeline of a tokenizer.json: added tokens, normalisers, word splitting, pieces, and the tokens at each end.
struct Tokenizer {
  struct AddedToken {
    std::string text;
    TokenId id = 0;
    bool absorbs_left_space = false;
    bool absorbs_right_space = false;
  };

  std::vector<AddedToken> added;
  std::vector<Normalizer> normalizers;
  bool splits_at_space = false;
  bool splits_at_punctuation = false;
  /// SentencePiece's stand-in for a space, which starts every word. Empty for BERT.
  std::string space_mark;
  std::variant<WordPiece, Unigram> pieces;
  TokenId first = 0;
  TokenId last = 0;
  /// One more than the largest id.
  std::size_t size = 0;

  /// Appends the text's ids between `first` and `last`, cut to `max_tokens` in all.
  void encode(std::string_view text, std::size_t max_tokens, std::vector<TokenId>& ids) const;
  /// A token's id, or the unknown token's.
  [[nodiscard]] TokenId id_of(std::string_view token) const;
  /// The uncut length, without the tokens at each end.
  [[nodiscard]] std::size_t count(std::string_view text) const;
};

/// Refuses any step that `Tokenizer` does not have.
[[nodiscard]] Tokenizer load_tokenizer(const Model& model);

}  // namespace vl
