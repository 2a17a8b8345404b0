#include "encoder/tokenizer/pieces.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace vl {

void WordPiece::split(std::string_view word, std::vector<TokenId>& ids) const {
  if (word.size() > longest_word && count_characters(word) > longest_word) {
    ids.push_back(unknown);
    return;
  }
  const std::size_t before = ids.size();
  std::string candidate;
  for (std::size_t start = 0; start < word.size();) {
    candidate = start > 0 ? continuation : "";
    const std::size_t marker = candidate.size();
    candidate += word.substr(start, vocabulary.longest_piece());
    // Pieces are whole characters, so a candidate cut inside one never matches.
    TokenId id = Vocabulary::kAbsent;
    while (candidate.size() > marker && (id = vocabulary.find(candidate)) == Vocabulary::kAbsent) candidate.pop_back();
    if (id == Vocabulary::kAbsent) {
      ids.resize(before);
      ids.push_back(unknown);
      return;
    }
    ids.push_back(id);
    start += candidate.size() - marker;
  }
}

void Unigram::split(std::string_view word, std::vector<TokenId>& ids) const {
  struct Step {
    double score = 0;
    std::size_t start = 0;
    TokenId id = Vocabulary::kAbsent;
  };
  thread_local std::vector<Step> best;  // The best split that ends at each byte.
  best.assign(word.size() + 1, {});
  const auto offer = [&](std::size_t start, std::size_t end, TokenId id, double score) {
    score += best[start].score;
    if (best[end].id == Vocabulary::kAbsent || score > best[end].score) best[end] = {score, start, id};
  };
  for (std::size_t start = 0, next = 0; start < word.size(); start = next) {
    next_character(word, next);
    for (std::size_t end = next;; next_character(word, end)) {
      const TokenId id = vocabulary.find(word.substr(start, end - start));
      if (id != Vocabulary::kAbsent) {
        offer(start, end, id, scores[id]);
      } else if (end == next) {
        offer(start, end, unknown, unknown_score);
      }
      if (end == word.size() || end - start >= vocabulary.longest_piece()) break;
    }
  }
  const std::size_t before = ids.size();
  for (std::size_t end = word.size(); end > 0; end = best[end].start) {
    if (best[end].id != unknown || ids.size() == before || ids.back() != unknown) ids.push_back(best[end].id);
  }
  std::reverse(ids.begin() + static_cast<std::ptrdiff_t>(before), ids.end());
}

}  // namespace vl
