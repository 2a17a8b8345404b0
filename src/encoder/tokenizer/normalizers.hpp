#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace vl {

using Normalizer = std::function<std::string(std::string_view)>;

struct BertNormalizer {
  bool clean = true;
  bool space_chinese = true;
  bool strip_accents = true;
  bool lower_case = true;

  std::string operator()(std::string_view text) const;
};

/// Lower-cases each character alone, as Hugging Face does: a final sigma is not special.
[[nodiscard]] std::string lower_each_character(std::string_view text);

/// Runs of two or more spaces become `replacement`.
[[nodiscard]] Normalizer space_run_normalizer(std::string replacement);
[[nodiscard]] Normalizer strip_normalizer(bool left, bool right);

/// SentencePiece's compiled table of replacements, from its base64 text. Throws std::invalid_argument if damaged.
[[nodiscard]] Normalizer character_map_normalizer(std::string_view base64);

[[nodiscard]] bool is_bert_punctuation(char32_t character);

}  // namespace vl
