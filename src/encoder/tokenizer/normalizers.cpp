#include "encoder/tokenizer/normalizers.hpp"

#include <openssl/evp.h>
#include <unicode/uchar.h>

#include <cstring>
#include <optional>
#include <stdexcept>
#include <vector>

#include "text/boundaries.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

/// Hugging Face's tables of categories date from Unicode 8, so later characters have none.
bool in_category(char32_t character, std::uint32_t mask) {
  const auto code = static_cast<UChar32>(character);
  if ((U_GET_GC_MASK(code) & mask) == 0) return false;
  UVersionInfo age;
  u_charAge(code, age);
  return age[0] <= 8;
}

bool is_control(char32_t c) {
  if (c < 0x80) return (c < ' ' && c != '\t' && c != '\n' && c != '\r') || c == 0x7F;
  return c == U'\uFFFD' || in_category(c, U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK);
}

bool is_chinese(char32_t c) {
  return (c >= 0x4E00 && c <= 0x9FFF) || (c >= 0x3400 && c <= 0x4DBF) || (c >= 0x20000 && c <= 0x2A6DF) ||
         (c >= 0x2A700 && c <= 0x2B81F) || (c >= 0x2B920 && c <= 0x2CEAF) || (c >= 0xF900 && c <= 0xFAFF) ||
         (c >= 0x2F800 && c <= 0x2FA1F);
}

/// Calls `write(result, character, bytes)` for each character.
template <class Write>
std::string rewrite(std::string_view text, const Write& write) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const char32_t character = next_character(text, at);
    write(result, character, text.substr(start, at - start));
  }
  return result;
}

/// A double-array trie from byte strings to offsets in a list of null-terminated replacements.
class CharacterMap {
 public:
  explicit CharacterMap(std::string_view base64) {
    std::string blob(base64.size(), '\0');
    const int size =
        EVP_DecodeBlock(reinterpret_cast<unsigned char*>(blob.data()),
                        reinterpret_cast<const unsigned char*>(base64.data()), static_cast<int>(base64.size()));
    std::uint32_t trie_size = 0;
    if (size >= 8) std::memcpy(&trie_size, blob.data(), 4);
    if (trie_size < 4 || trie_size > static_cast<std::uint32_t>(size) - 4) {
      throw std::invalid_argument("a damaged character map");
    }
    units_.resize(trie_size / 4);
    std::memcpy(units_.data(), blob.data() + 4, 4 * units_.size());
    replacements_ = blob.substr(4 + trie_size);
  }

  /// Follows Hugging Face rather than SentencePiece: a short grapheme is replaced whole if it starts with a key.
  std::string operator()(std::string_view text) const {
    const auto replace = [&](std::string& result, char32_t /*character*/, std::string_view bytes) {
      result += shortest_match(bytes).value_or(bytes);
    };
    if (is_ascii(text) && text.find('\r') == std::string_view::npos) return rewrite(text, replace);
    std::string result;
    for (const std::string_view grapheme : cut_at(TextUnit::grapheme, text)) {
      const auto whole = grapheme.size() < 6 ? shortest_match(grapheme) : std::nullopt;
      result += whole ? std::string(*whole) : rewrite(grapheme, replace);
    }
    return result;
  }

 private:
  static std::uint32_t offset(std::uint32_t unit) { return (unit >> 10) << ((unit & 0x200) >> 6); }
  [[nodiscard]] std::uint32_t unit(std::size_t node) const { return node < units_.size() ? units_[node] : 0; }

  [[nodiscard]] std::optional<std::string_view> shortest_match(std::string_view key) const {
    std::size_t node = offset(unit(0));
    for (const unsigned char byte : key) {
      const std::uint32_t child = unit(node ^= byte);
      if (byte == 0 || (child & 0x800000FF) != byte) break;
      node ^= offset(child);
      if ((child & 0x100) != 0) return &replacements_.at(unit(node) & 0x7FFFFFFF);
    }
    return std::nullopt;
  }

  std::vector<std::uint32_t> units_;
  std::string replacements_;
};

}  // namespace

std::string BertNormalizer::operator()(std::string_view text) const {
  std::string result = rewrite(text, [&](std::string& out, char32_t character, std::string_view bytes) {
    if (clean && is_control(character)) return;
    if (clean && is_space(character)) {
      out += ' ';
    } else if (space_chinese && is_chinese(character)) {
      out.append(" ").append(bytes).append(" ");
    } else {
      out += bytes;
    }
  });
  if (strip_accents && !is_ascii(result)) {
    result = rewrite(decomposed(result), [](std::string& out, char32_t character, std::string_view bytes) {
      if (character < 0x80 || !in_category(character, U_GC_MN_MASK)) out += bytes;
    });
  }
  return lower_case ? lower_each_character(result) : result;
}

std::string lower_each_character(std::string_view text) {
  if (text.find("Σ") == std::string_view::npos) return lower_case(text);
  return rewrite(text,
                 [](std::string& out, char32_t /*character*/, std::string_view bytes) { out += lower_case(bytes); });
}

Normalizer space_run_normalizer(std::string replacement) {
  return [replacement = std::move(replacement)](std::string_view text) {
    std::string result;
    for (auto run = text.find("  "); run != std::string_view::npos; run = text.find("  ")) {
      result.append(text.substr(0, run)).append(replacement);
      text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ', run)));
    }
    result += text;
    return result;
  };
}

Normalizer strip_normalizer(bool left, bool right) {
  return [=](std::string_view text) {
    std::size_t kept = 0;
    std::string result = rewrite(text, [&](std::string& out, char32_t character, std::string_view bytes) {
      const bool space = is_space(character);
      if (!space || !left || !out.empty()) out += bytes;
      if (!space || !right) kept = out.size();
    });
    result.resize(kept);
    return result;
  };
}

Normalizer character_map_normalizer(std::string_view base64) { return CharacterMap(base64); }

bool is_bert_punctuation(char32_t character) {
  if (character >= 0x80) return in_category(character, U_GC_P_MASK);
  const char32_t letter = character | 0x20;
  return character > ' ' && character < 0x7F && (letter < 'a' || letter > 'z') && (character < '0' || character > '9');
}

}  // namespace vl
