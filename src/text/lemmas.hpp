#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vl {

enum class WordClass : std::uint8_t { noun, verb, adjective, other, unknown };

[[nodiscard]] std::string_view word_class_name(WordClass word_class);

struct Token {
  std::string word;
  std::string lemma;
  /// `unknown` in a language without tables.
  WordClass word_class = WordClass::unknown;
  bool is_stop = false;

  /// A noun, verb or adjective; in a language without tables, whatever is not a stop word.
  [[nodiscard]] bool is_content() const {
    return word_class == WordClass::unknown ? !is_stop : word_class != WordClass::other;
  }
};

/// One line's words with their lemmas and classes, from tables and the word before. This approximates tagging, for
/// English and Italian. In other languages a word is its own lemma.
[[nodiscard]] std::vector<Token> tag_line(std::string_view line, std::string_view language);

}  // namespace vl
