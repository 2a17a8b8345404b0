#include "encoder/tokenizer/tokenizer.hpp"

#include <limits>

#include "core/strings.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

/// Appends ids until there are `limit`, so that the end of a long text costs little.
class Run {
 public:
  Run(const Tokenizer& tokenizer, std::vector<TokenId>& ids, std::size_t limit)
      : tokenizer_(&tokenizer), ids_(&ids), limit_(limit) {}

  void add_text(std::string_view text) {
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size() && !full();) {
      const Tokenizer::AddedToken* token = added_at(text.substr(at));
      if (token == nullptr) {
        ++at;
        continue;
      }
      const std::string_view before = text.substr(start, at - start);
      add_plain(token->absorbs_left_space ? strip_normalizer(false, true)(before) : before);
      ids_->push_back(token->id);
      at += token->text.size();
      if (token->absorbs_right_space) at = text.size() - strip_normalizer(true, false)(text.substr(at)).size();
      start = at;
    }
    add_plain(text.substr(start));
    if (full()) ids_->resize(limit_);
  }

 private:
  [[nodiscard]] bool full() const { return ids_->size() >= limit_; }

  [[nodiscard]] const Tokenizer::AddedToken* added_at(std::string_view rest) const {
    for (const auto& token : tokenizer_->added) {  // Longest first.
      if (token.text.front() == rest.front() && rest.starts_with(token.text)) return &token;
    }
    return nullptr;
  }

  void add_plain(std::string_view raw) {
    std::string normal(raw);
    for (const Normalizer& normalize : tokenizer_->normalizers) normal = normalize(normal);
    const std::string_view text = normal;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size() && !full();) {
      const std::size_t here = at;
      const char32_t character = next_character(text, at);
      const bool punctuation = tokenizer_->splits_at_punctuation && is_bert_punctuation(character);
      if (!punctuation && !(tokenizer_->splits_at_space && is_space(character))) continue;
      add_span(text.substr(start, here - start));
      if (punctuation) add_span(text.substr(here, at - here));
      start = at;
    }
    add_span(text.substr(start));
  }

  void add_span(std::string_view span) {
    if (span.empty() || full()) return;
    const std::string& mark = tokenizer_->space_mark;
    if (mark.empty()) {
      add_word(span);
      return;
    }
    std::string marked = replace_all(span, " ", mark);
    if (!marked.starts_with(mark)) marked.insert(0, mark);
    for (std::size_t start = 0; start < marked.size() && !full();) {
      const std::size_t end = std::min(marked.size(), marked.find(mark, start + 1));
      add_word(std::string_view(marked).substr(start, end - start));
      start = end;
    }
  }

  void add_word(std::string_view word) {
    std::visit([&](const auto& pieces) { pieces.split(word, *ids_); }, tokenizer_->pieces);
  }

  const Tokenizer* tokenizer_;
  std::vector<TokenId>* ids_;
  std::size_t limit_;
};

}  // namespace

void Tokenizer::encode(std::string_view text, std::size_t max_tokens, std::vector<TokenId>& ids) const {
  ids.push_back(first);
  Run(*this, ids, ids.size() + max_tokens - 2).add_text(text);
  ids.push_back(last);
}

TokenId Tokenizer::id_of(std::string_view token) const {
  if (const auto found = std::ranges::find(added, token, &AddedToken::text); found != added.end()) return found->id;
  return std::visit(
      [&](const auto& model) {
        const TokenId id = model.vocabulary.find(token);
        return id < 0 ? model.unknown : id;
      },
      pieces);
}

std::size_t Tokenizer::count(std::string_view text) const {
  thread_local std::vector<TokenId> ids;
  ids.clear();
  Run(*this, ids, std::numeric_limits<std::size_t>::max()).add_text(text);
  return ids.size();
}

}  // namespace vl
