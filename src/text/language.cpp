#include "text/language.hpp"

#include <unicode/locid.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "core/strings.hpp"
#include "text/embedded.hpp"
#include "text/script.hpp"
#include "text/stop_words.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

constexpr std::size_t kSampledWords = 60;
constexpr std::size_t kFewestWords = 3;

/// Naive Bayes over runs of one to three letters.
class LetterModel {
 public:
  LetterModel() {
    for (const std::string_view line : split(embedded::letter_runs.substr(0, embedded::letter_runs.size() - 1), '\n')) {
      const std::size_t tab = line.find('\t');
      if (tab == 0) {
        languages_ = split(line.substr(1), '\t');
      } else {
        costs_[line.substr(0, tab)] = line.data() + tab + 1;
      }
    }
  }

  [[nodiscard]] std::string classify(std::span<const std::string_view> words) const {
    std::vector<int> totals(languages_.size());
    bool informed = false;
    std::string padded;
    std::vector<std::size_t> starts;
    for (const std::string_view word : words) {
      spell(word, padded, starts);
      for (std::size_t first = 0; first + 1 < starts.size(); ++first) {
        for (std::size_t last = first + 1; last <= first + 3 && last < starts.size(); ++last) {
          const auto found = costs_.find(std::string_view(padded).substr(starts[first], starts[last] - starts[first]));
          if (found == costs_.end()) continue;
          informed = true;
          for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += found->second[i];
        }
      }
    }
    // The profiles come from encyclopaedias, which lack the small words that songs are made of.
    for (std::size_t i = 0; i < totals.size(); ++i) {
      const LanguageSet language = language_set(languages_[i]);
      if (language == 0) continue;
      const auto stops =
          std::ranges::count_if(words, [&](auto word) { return (stop_languages(word) & language) != 0; });
      if (6 * stops >= std::ssize(words)) totals[i] -= kStopWordCredit * static_cast<int>(stops);
    }
    return informed ? std::string(languages_[std::ranges::min_element(totals) - totals.begin()]) : "";
  }

 private:
  static constexpr int kStopWordCredit = 24;

  /// Pads with spaces, and respells the letters that the profiles merge.
  static void spell(std::string_view word, std::string& padded, std::vector<std::size_t>& starts) {
    padded = " ";
    starts.assign({0, 1});
    for (std::size_t at = 0; at < word.size();) {
      char32_t letter = next_character(word, at);
      if (letter == U'ș') letter = U'ş';
      if (letter == U'ț') letter = U'ţ';
      if (letter == U'\u06CC') letter = U'\u064A';
      if (letter >= U'\u1EA0' && letter <= U'\u1EFF') letter = U'\u1EC3';
      append_character(padded, letter == '\'' ? ' ' : letter);
      starts.push_back(padded.size());
    }
    padded += ' ';
    starts.push_back(padded.size());
  }

  std::vector<std::string_view> languages_;
  std::unordered_map<std::string_view, const char*> costs_;
};

/// A syllable or ideograph says as much as about three letters, which matters where English is mixed in.
std::string_view weightiest_script(std::string_view text) {
  std::map<std::string_view, double> weights;
  double kana = 0;
  for (const auto& [name, share] : script_mix(text)) {
    const bool is_kana = name == "Hiragana" || name == "Katakana";
    kana += is_kana ? 3 * share : 0;
    weights[is_kana ? "Han" : name] += is_kana || name == "Han" || name == "Hangul" ? 3 * share : share;
  }
  if (weights.empty()) return "";
  const auto& [name, weight] = *std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; });
  return name == "Han" && kana > weight / 8 ? "Kana" : name;
}

}  // namespace

std::string detect_language(std::string_view text, const Words& words) {
  static const std::map<std::string_view, std::string_view> by_script{
      {"Armenian", "hy"}, {"Bengali", "bn"},  {"Ethiopic", "am"}, {"Georgian", "ka"}, {"Greek", "el"},
      {"Gujarati", "gu"}, {"Gurmukhi", "pa"}, {"Han", "zh"},      {"Hangul", "ko"},   {"Hebrew", "he"},
      {"Kana", "ja"},     {"Kannada", "kn"},  {"Khmer", "km"},    {"Lao", "lo"},      {"Malayalam", "ml"},
      {"Myanmar", "my"},  {"Sinhala", "si"},  {"Tamil", "ta"},    {"Telugu", "te"},   {"Thai", "th"}};
  const std::string_view script = weightiest_script(text);
  if (const auto found = by_script.find(script); found != by_script.end()) return std::string(found->second);

  // An even sample of the whole song, in which a hook counts once.
  std::vector<std::string_view> sample;
  const std::size_t stride = 1 + words.size() / (2 * kSampledWords);
  for (std::size_t i = 0; i < words.size(); i += stride) {
    const bool in_script = script == "Latin" ? static_cast<unsigned char>(words[i][0]) < 0xEA : !is_ascii(words[i]);
    if (in_script && std::ranges::find(sample, words[i]) == sample.end()) sample.push_back(words[i]);
  }
  std::erase_if(sample, [](std::string_view word) { return stop_languages(word) == 0 && is_vocable(word); });
  static const LetterModel model;
  return sample.size() < kFewestWords ? "" : model.classify(sample);
}

std::string language_name(const std::string& code) {
  icu::UnicodeString wide;
  std::string name;
  icu::Locale(code.c_str()).getDisplayLanguage(icu::Locale::getEnglish(), wide).toUTF8String(name);
  return name.empty() ? code : name;
}

std::string language_code(std::string_view spelling) {
  std::string word = folded(spelling);
  if (word.size() > 2 && (word[2] == '-' || word[2] == '_')) word.resize(2);
  if (word.size() <= 2) return word;
  static const auto codes = [] {
    std::map<std::string, std::string> result;
    for (const char* const* code = icu::Locale::getISOLanguages(); *code != nullptr; ++code) {
      if (std::string_view(*code).size() != 2) continue;
      result.emplace(folded(language_name(*code)), *code);
      result.emplace(icu::Locale(*code).getISO3Language(), *code);
    }
    return result;
  }();
  const auto found = codes.find(word);
  return found == codes.end() ? word : found->second;
}

}  // namespace vl
