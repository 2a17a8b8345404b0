#include "text/language.hpp"

#include <unicode/locid.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>
#include <stdexcept>

#include "core/strings.hpp"
#include "text/embedded.hpp"
#include "text/script.hpp"
#include "text/stop_words.hpp"
#include "text/unicode.hpp"
#include "text/word_index.hpp"

namespace vl {
namespace {

constexpr std::size_t kSampledWords = 150;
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
        runs_.add(line.substr(0, tab));
        costs_.push_back(line.substr(tab + 1));
      }
    }
    if (languages_.size() > Costs().size())
      throw std::logic_error("there are more languages than room for their costs");
  }

  [[nodiscard]] std::string classify(const WordIndex& words) const {
    Costs totals{};
    std::array<std::size_t, std::numeric_limits<LanguageSet>::digits> stops{};
    std::size_t informative = 0;
    for (std::size_t w = 0; w < words.size(); ++w) {
      const Evidence& evidence = evidence_of(words[w]);
      informative += evidence.costs[0] > 0 ? 1 : 0;
      for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += evidence.costs[i];
      for (LanguageSet left = evidence.stop_in; left != 0; left &= left - 1) ++stops[std::countr_zero(left)];
    }
    if (informative < kFewestWords) return "";
    // The profiles come from encyclopaedias, which lack the small words that songs are made of.
    for (std::size_t i = 0; i < languages_.size(); ++i) {
      const LanguageSet language = language_set(languages_[i]);
      const std::size_t count = language == 0 ? 0 : stops[std::countr_zero(language)];
      if (6 * count >= informative) totals[i] -= kStopWordCredit * static_cast<int>(count);
    }
    return std::string(
        languages_[std::min_element(totals.begin(), totals.begin() + std::ssize(languages_)) - totals.begin()]);
  }

 private:
  static constexpr int kStopWordCredit = 24;
  static constexpr std::size_t kRememberedWords = 30000;
  using Costs = std::array<int, 48>;
  struct Evidence {
    Costs costs{};
    LanguageSet stop_in = 0;
  };

  /// Songs use few words, so each thread remembers those that it has met.
  [[nodiscard]] const Evidence& evidence_of(std::string_view word) const {
    thread_local WordIndex met;
    thread_local std::vector<Evidence> remembered;
    if (met.size() == kRememberedWords) {
      met = {};
      remembered.clear();
    }
    const std::size_t id = met.add(word);
    if (id == remembered.size()) remembered.push_back(weigh(word));
    return remembered[id];
  }

  [[nodiscard]] Evidence weigh(std::string_view word) const {
    Evidence evidence{.stop_in = stop_languages(word)};
    if (evidence.stop_in == 0 && is_vocable(word)) return evidence;
    std::string padded;
    std::vector<std::size_t> starts;
    spell(word, padded, starts);
    for (std::size_t first = 0; first + 1 < starts.size(); ++first) {
      for (std::size_t last = first + 1; last <= first + 3 && last < starts.size(); ++last) {
        const std::int32_t run =
            runs_.find(std::string_view(padded).substr(starts[first], starts[last] - starts[first]));
        for (std::size_t i = 0; run != WordIndex::kAbsent && i < languages_.size(); ++i)
          evidence.costs[i] += costs_[run][i];
      }
    }
    return evidence;
  }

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
  WordIndex runs_;
  std::vector<std::string_view> costs_;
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
  WordIndex sample;
  const bool is_latin = script == "Latin";
  for (std::size_t i = 0; i < words.size(); i += 1 + words.size() / kSampledWords) {
    if (is_latin ? static_cast<unsigned char>(words[i][0]) < 0xEA : !is_ascii(words[i])) sample.add(words[i]);
  }
  static const LetterModel model;
  return model.classify(sample);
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
