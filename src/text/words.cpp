#include "text/words.hpp"

#include <unicode/uchar.h>

#include "core/strings.hpp"
#include "text/boundaries.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

bool is_ascii_word(char32_t c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9'); }

bool in_categories(char32_t c, std::uint32_t mask) { return (U_GET_GC_MASK(static_cast<UChar32>(c)) & mask) != 0; }

bool is_python_word(char32_t c) {
  return c < 0x80 ? is_ascii_word(c) || c == '_' : in_categories(c, U_GC_L_MASK | U_GC_N_MASK);
}

/// Thai, Lao, Myanmar, Khmer, kana and Han.
bool is_unspaced(char32_t c) {
  return (c >= 0x0E00 && c <= 0x0EFF) || (c >= 0x1000 && c <= 0x109F) || (c >= 0x1780 && c <= 0x17FF) ||
         (c >= 0x3040 && c <= 0x30FF) || (c >= 0x3400 && c <= 0x9FFF) || c >= 0x20000;
}

/// Finds the runs of characters that are `inside`, where a `joiner` counts only between two of them.
template <class Inside, class Joiner, class Emit>
void scan(std::string_view text, const Inside& inside, const Joiner& joiner, const Emit& emit) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    char32_t character = next_character(text, at);
    if (!inside(character)) continue;
    std::size_t end = at;
    bool unspaced = is_unspaced(character);
    while (at < text.size()) {
      const bool after_word = at == end;
      character = next_character(text, at);
      if (inside(character)) {
        end = at;
        unspaced = unspaced || (character >= 0x80 && is_unspaced(character));
      } else if (!after_word || !joiner(character)) {
        break;
      }
    }
    emit(text.substr(start, end - start), unspaced);
  }
}

}  // namespace

bool is_word_character(char32_t character) {
  if (character < 0x80) return is_ascii_word(character);
  const bool emoji_selector = character >= 0xFE00 && character <= 0xFE0F;
  return !emoji_selector && in_categories(character, U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK);
}

void Words::assign(std::string_view text, WordRule rule) {
  text_ = lower_case(text);
  words_.clear();
  if (rule == WordRule::python || rule == WordRule::scikit_learn) {
    const bool python = rule == WordRule::python;
    scan(
        text_, [&](char32_t c) { return is_python_word(c) || (python && c == '\''); }, [](char32_t) { return false; },
        [&](std::string_view word, bool /*unspaced*/) {
          if (python || count_characters(word) > 1) words_.push_back(word);
        });
    return;
  }
  for (const std::string_view apostrophe : {"’", "‘", "´", "`"}) {
    if (text_.find(apostrophe) != std::string::npos) text_ = replace_all(text_, apostrophe, "'");
  }
  scan(
      text_, [](char32_t c) { return c < 0x80 ? is_ascii_word(c) : is_word_character(c); },
      [&](char32_t c) { return c == '\'' || (c == '-' && rule == WordRule::hyphenated); },
      [&](std::string_view word, bool unspaced) {
        if (!unspaced) {
          words_.push_back(word);
          return;
        }
        for (const std::string_view part : cut_at(TextUnit::word, word)) {
          if (part != "'" && part != "-") words_.push_back(part);
        }
      });
}

}  // namespace vl
