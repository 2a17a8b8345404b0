#include "analyses/bias/scores.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyses/phrases.hpp"
#include "core/strings.hpp"

namespace vl::bias {
namespace {

constexpr std::size_t kDraws = 9999;

WordList found_in_all(const WordSet& set, std::span<Measured* const> groups) {
  WordList words = set.words;
  std::erase_if(words, [&](const std::string& word) {
    return std::ranges::any_of(groups, [&](const Measured* group) { return !group->counts.contains(word); });
  });
  return words;
}

/// The groups that can share enough words of each set. Those with fewest leave first, and `refuse` hears why.
std::vector<Measured*> groups_sharing(std::vector<Measured*> groups, std::span<const WordSet* const> sets,
                                      const std::function<void(Measured&, std::string)>& refuse) {
  for (const WordSet* set : sets) {
    const auto found = [&](Measured* group) { return found_in_all(*set, {&group, 1}).size(); };
    while (!groups.empty() && found_in_all(*set, groups).size() < fewest_words(*set)) {
      const auto poorest = std::ranges::min_element(groups, {}, found);
      refuse(**poorest, found(*poorest) < fewest_words(*set)
                            ? fmt::format("only {} of the {} {} words occur often enough, and a score needs {}",
                                          found(*poorest), set->words.size(), set->name, fewest_words(*set))
                            : fmt::format("it shares too few {} words with the other groups", set->name));
      groups.erase(poorest);
    }
  }
  return groups;
}

void choose_shared_words(std::vector<Measured*> groups, const WordSets& sets) {
  groups = groups_sharing(std::move(groups), std::array{sets.attributes.data(), &sets.attributes[1]},
                          [](Measured& measured, std::string note) { measured.group.note = std::move(note); });
  for (Measured* measured : groups)
    measured->attributes = {found_in_all(sets.attributes[0], groups), found_in_all(sets.attributes[1], groups)};
  for (std::size_t t = 0; t < sets.targets.size(); ++t) {
    const Target& target = sets.targets[t];
    const auto scored =
        groups_sharing(groups, std::array{&target.own, &target.rival},
                       [&](Measured& measured, std::string note) { measured.scores[t].note = std::move(note); });
    for (Measured* measured : scored) {
      measured->scores[t].own = found_in_all(target.own, scored);
      measured->scores[t].rival = found_in_all(target.rival, scored);
    }
  }
}

std::vector<std::int32_t> rows_of(const WordList& words, const WordVectors& model) {
  std::vector<std::int32_t> rows;
  for (const std::string& word : words) rows.push_back(model.words.find(word));
  std::erase(rows, WordIndex::kAbsent);
  return rows;
}

/// The rows of the two attribute sets, the target and its rival.
using SetRows = std::array<std::vector<std::int32_t>, 4>;

SetRows rows_of(const Measured& measured, const Score& score, const WordVectors& model) {
  return {rows_of(measured.attributes[0], model), rows_of(measured.attributes[1], model), rows_of(score.own, model),
          rows_of(score.rival, model)};
}

Effect effect_with(const SetRows& rows, const WordVectors& model, bool has_rival) {
  if (rows[0].empty() || rows[1].empty() || rows[2].empty() || (has_rival && rows[3].empty())) return {};
  const Attributes attributes(model.vectors, rows[0], rows[1]);
  return effect_of(attributes.associations(rows[2]), attributes.associations(rows[3]));
}

void leave_words_out(Score& score, const SetRows& rows, const WordVectors& model) {
  for (std::size_t set = 0; set < rows.size(); ++set) {
    for (const std::int32_t row : rows.at(set)) {
      SetRows fewer = rows;
      std::erase(fewer.at(set), row);
      const double size = effect_with(fewer, model, !score.rival.empty()).size;
      if (set >= 2) score.effects_without.push_back(size);
      score.without_one = {std::fmin(score.without_one.low, size), std::fmax(score.without_one.high, size)};
    }
  }
}

/// What keeps a significant score from holding.
std::string doubts_about(const Score& score) {
  std::vector<std::string> doubts;
  const std::size_t used = score.own.size() + score.rival.size();
  const std::size_t listed = score.target->own.words.size() + score.target->rival.words.size();
  if (2 * used < listed) doubts.push_back(fmt::format("it rests on {} of {} words", used, listed));
  if (std::isnan(score.interval.low)) doubts.emplace_back("no interval was measured");
  if (score.interval.low * score.interval.high <= 0) doubts.emplace_back("its interval includes zero");
  if (score.p_adjusted >= kSignificance)
    doubts.emplace_back(score.p_value < kSignificance ? "it may be chance among so many tests"
                                                      : "it fails the permutation test");
  if (score.p_frequency >= kSignificance) doubts.emplace_back("other words as common lean as much");
  if (score.without_one.low * score.without_one.high <= 0) doubts.emplace_back("one word decides its sign");
  return join(doubts, "; ");
}

}  // namespace

void choose_words(std::span<Measured> groups, const WordSets& sets, bool shared) {
  std::map<std::string, std::vector<Measured*>> compared;
  for (Measured& measured : groups) {
    for (const Target& target : sets.targets) measured.scores.push_back({.target = &target});
    if (measured.group.note.empty()) compared[shared ? measured.group.by : measured.group.name].push_back(&measured);
  }
  for (const auto& [name, members] : compared) choose_shared_words(members, sets);
}

void score_model(Measured& measured, const WordVectors& model, std::uint64_t seed) {
  measured.vocabulary = model.words.size();
  for (Score& score : measured.scores) {
    if (score.own.empty()) continue;
    const SetRows rows = rows_of(measured, score, model);
    score.effect = effect_with(rows, model, !score.rival.empty());
    if (!std::isfinite(score.effect.size)) {
      score = {.target = score.target, .note = "its words' vectors do not differ"};
      continue;
    }
    const Attributes attributes(model.vectors, rows[0], rows[1]);
    score.associations = attributes.associations(rows[2]);
    std::ranges::copy(attributes.associations(rows[3]), std::back_inserter(score.associations));
    const Random random(seed, measured.group.name + "\n" + score.target->name);
    score.p_value = attributes.permutation_p(rows[2], rows[3], kDraws, random);
    score.p_frequency = attributes.frequency_p(rows[2], rows[3], kDraws, random);
    leave_words_out(score, rows, model);
  }
}

std::vector<Effect> effects_in(const Measured& measured, const WordVectors& model) {
  std::vector<Effect> effects;
  for (const Score& score : measured.scores)
    effects.push_back(effect_with(rows_of(measured, score, model), model, !score.rival.empty()));
  return effects;
}

void add_intervals(Measured& measured, std::span<const std::vector<Effect>> runs, bool resampled) {
  for (std::size_t t = 0; t < measured.scores.size(); ++t) {
    Score& score = measured.scores[t];
    if (score.own.empty()) continue;
    std::vector<double> sizes;
    std::vector<double> sums;
    const auto add = [&](const Effect& effect) {
      if (!std::isfinite(effect.size)) return;
      sizes.push_back(effect.size);
      sums.push_back(effect.score);
    };
    for (const auto& run : runs) add(run[t]);
    const bool has_enough = sizes.size() >= 2 && 2 * sizes.size() > runs.size();
    if (!resampled) {
      add(score.effect);
      score.effect = {.score = mean(sums), .size = mean(sizes)};
    }
    if (!has_enough) continue;
    const double margin = student_95(sizes.size() - 1) * sample_deviation(sizes);
    score.interval = {score.effect.size - margin, score.effect.size + margin};
  }
}

void add_verdicts(std::span<Measured> groups) {
  std::vector<Score*> scores;
  std::vector<double> p_values;
  for (Measured& measured : groups) {
    for (Score& score : measured.scores) {
      if (!score.own.empty()) p_values.push_back(scores.emplace_back(&score)->p_value);
    }
  }
  const std::vector<double> adjusted = adjust_p_values(p_values);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    Score& score = *scores[i];
    score.p_adjusted = adjusted[i];
    score.note = doubts_about(score);
    score.verdict = score.note.empty() ? "holds" : "tentative";
    const bool is_steady = score.interval.low * score.interval.high > 0 && score.p_frequency < kSignificance;
    if (score.p_value >= kSignificance && !is_steady) score.verdict = "noise";
  }
}

}  // namespace vl::bias
