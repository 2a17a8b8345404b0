#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vl {

enum class WordRule : std::uint8_t {
  /// Letters, marks and digits, with apostrophes inside. Chinese, Japanese and Thai are split by dictionary.
  unicode,
  /// The same, with hyphens inside too.
  hyphenated,
  /// Python's [\w']+, as the communities paper has it.
  python,
  /// Python's \w\w+, as scikit-learn has it.
  scikit_learn,
};

/// A text's words in lower case. Reuse one object to spare allocations.
class Words {
 public:
  Words() = default;
  explicit Words(std::string_view text, WordRule rule = WordRule::unicode) { assign(text, rule); }
  Words(const Words&) = delete;
  Words& operator=(const Words&) = delete;
  ~Words() = default;

  void assign(std::string_view text, WordRule rule = WordRule::unicode);

  [[nodiscard]] auto begin() const { return words_.begin(); }
  [[nodiscard]] auto end() const { return words_.end(); }
  [[nodiscard]] std::size_t size() const { return words_.size(); }
  [[nodiscard]] bool empty() const { return words_.empty(); }
  [[nodiscard]] std::string_view operator[](std::size_t i) const { return words_[i]; }

 private:
  std::string text_;
  std::vector<std::string_view> words_;
};

[[nodiscard]] bool is_word_character(char32_t character);

}  // namespace vl
