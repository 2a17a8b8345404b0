#include "analyses/explicit/model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/digest.hpp"
#include "core/strings.hpp"
#include "text/words.hpp"

namespace vl::explicitness {
namespace {

constexpr std::array<std::string_view, 6> kCategories{"profanity", "sexual", "slur", "drugs", "violence", "masked"};
constexpr std::size_t kSeverities = 3;

void add_word(std::string_view word, SparseRow& row) {
  constexpr std::size_t kRun = 4;
  const auto add = [&](std::uint64_t hash, float value) {
    row.push_back({static_cast<std::int32_t>(hash % kTextFeatures), value});
  };
  add(quick_hash(word), 1);
  // The last four bytes, with a space at each end of the word.
  std::uint32_t run = ' ';
  for (std::size_t i = 0; i <= word.size(); ++i) {
    run = run << 8 | static_cast<unsigned char>(i < word.size() ? word[i] : ' ');
    if (i + 2 >= kRun) add(run * 0x9E3779B97F4A7C15 >> 40, 0.5F);
  }
}

WordIndex distinct_words(std::string_view lyrics) {
  WordIndex distinct(256);
  for (const std::string_view word : Words(lyrics)) distinct.add(word);
  return distinct;
}

Matrix row_of(const LinearModel& model) {
  Matrix row(1, model.weights.size() + 1);
  *std::ranges::copy(model.weights, row.data()).out = model.bias;
  return row;
}

LinearModel model_in(const Matrix& row) {
  return {.weights = {row.values().begin(), row.values().end() - 1}, .bias = row.values().back()};
}

}  // namespace

SongFeatures::SongFeatures(std::string_view lyrics, std::span<const Match> matches)
    : lexicon(kSeverities * (kCategories.size() + 2)) {
  const WordIndex words = distinct_words(lyrics);
  text.reserve(6 * words.size());
  for (std::size_t i = 0; i < words.size(); ++i) add_word(words[i], text);
  const auto scale = static_cast<float>(1 / std::sqrt(words.size() + 1));
  for (auto& entry : text) entry.value *= scale;

  // For each severity: whether any term occurs, how many distinct ones do, and the uses of each category.
  std::set<const Term*> seen;
  for (const Match& match : matches) {
    if (match.term->severity == Severity::allowed) continue;
    float* own = &lexicon[(static_cast<std::size_t>(match.term->severity) - 1) * (kCategories.size() + 2)];
    own[0] = 4;
    if (seen.insert(match.term).second) {
      ++own[1];
      text.push_back({static_cast<std::int32_t>(quick_hash("term " + match.term->text) % kTextFeatures), 0.25F});
    }
    if (const auto* category = std::ranges::find(kCategories, match.term->category); category != kCategories.end())
      ++own[2 + (category - kCategories.begin())];
  }
  for (float& count : lexicon) count = std::log1p(count);
}

double ScreeningModel::probability(const SongFeatures& song) const {
  return logistic(dot(song.lexicon, combination.weights) + combination.weights.back() * text.score(song.text) +
                  combination.bias);
}

std::string ScreeningModel::telling_words(std::string_view lyrics) const {
  constexpr std::size_t kWords = 4;
  const WordIndex words = distinct_words(lyrics);
  std::vector<std::pair<double, std::string_view>> scored;
  SparseRow row;
  for (std::size_t i = 0; i < words.size(); ++i) {
    row.clear();
    add_word(words[i], row);
    if (const double score = dot(row, text.weights) * combination.weights.back(); score > 0)
      scored.emplace_back(-score, words[i]);
  }
  std::ranges::sort(scored);
  std::vector<std::string> best;
  for (std::size_t i = 0; i < std::min(kWords, scored.size()); ++i) best.emplace_back(scored[i].second);
  return join(best, ", ");
}

ScreeningModel ScreeningModel::load(const SavedResult& saved) {
  const Matrix thresholds = saved.array("thresholds");
  return {model_in(saved.array("text_weights")), model_in(saved.array("combination_weights")), thresholds(0, 0),
          thresholds(0, 1)};
}

void ScreeningModel::save(Result& result) const {
  result.arrays["text_weights"] = row_of(text);
  result.arrays["combination_weights"] = row_of(combination);
  result.arrays["thresholds"] = row_of({{static_cast<float>(explicit_from)}, static_cast<float>(review_from)});
}

}  // namespace vl::explicitness
