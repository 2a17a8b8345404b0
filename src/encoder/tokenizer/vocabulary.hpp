#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "text/word_index.hpp"

namespace vl {

using TokenId = std::int32_t;

/// A tokenizer's pieces and their ids.
class Vocabulary {
 public:
  static constexpr TokenId kAbsent = WordIndex::kAbsent;

  explicit Vocabulary(std::size_t expected = 0) : pieces_(expected) {}

  /// A piece added twice keeps the later id.
  void add(std::string_view piece, TokenId id) {
    const std::int32_t index = pieces_.add(piece);
    ids_.resize(pieces_.size());
    ids_[index] = id;
    longest_ = std::max(longest_, piece.size());
  }
  [[nodiscard]] TokenId find(std::string_view piece) const {
    const std::int32_t index = pieces_.find(piece);
    return index == kAbsent ? kAbsent : ids_[index];
  }
  [[nodiscard]] std::size_t longest_piece() const { return longest_; }

 private:
  WordIndex pieces_;
  std::vector<TokenId> ids_;
  std::size_t longest_ = 0;
};

}  // namespace vl
