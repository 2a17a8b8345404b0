#include "text/coherence.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "core/groups.hpp"
#include "core/parallel.hpp"

namespace vl {
namespace {

// A candidate's worth is log keyness, plus these multiples of the log of its keyness over its best in any group, and
// of its mean association with the other words kept.
constexpr double kExclusivity = 1.5;
constexpr double kAssociation = 15;
/// The best words, which make the label, stay whatever their company.
constexpr std::size_t kAlwaysKept = 3;

}  // namespace

Cooccurrence::Cooccurrence(const WordCorpus& corpus) : corpus_(&corpus), holders_(corpus.words.size()) {
  for (std::int32_t text = 0; text < std::ssize(corpus.texts); ++text) {
    for (const std::int32_t word : corpus.texts[text]) holders_[word].push_back(text);
  }
}

Grid<double> Cooccurrence::associations(std::span<const KeyWord> words) const {
  const auto texts = static_cast<double>(corpus_->texts.size());
  Grid<std::uint64_t> bits(words.size(), divide_up(corpus_->texts.size(), 64));
  std::vector<double> shares;
  for (const KeyWord& word : words) {
    const auto& holders = holders_[corpus_->words.find(word.word)];
    for (const std::int32_t text : holders) bits(shares.size(), text / 64) |= std::uint64_t{1} << (text % 64);
    shares.push_back(static_cast<double>(holders.size()) / texts);
  }
  Grid<double> result(words.size(), words.size());
  for (std::size_t a = 0; a < words.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      int both = 0;
      for (std::size_t i = 0; i < bits.columns(); ++i) both += std::popcount(bits(a, i) & bits(b, i));
      const double joint = both / texts;
      const double extreme = both == 0 ? -1 : 1;
      result(a, b) = result(b, a) =
          both == 0 || joint == 1 ? extreme : std::log(joint / (shares[a] * shares[b])) / -std::log(joint);
    }
  }
  return result;
}

double Cooccurrence::coherence(std::span<const KeyWord> words) const {
  std::vector<KeyWord> known(words.begin(), words.end());
  std::erase_if(known, [&](const KeyWord& word) {
    const std::int32_t id = corpus_->words.find(word.word);
    return id == WordIndex::kAbsent || holders_[id].empty();
  });
  if (known.size() < 2) return NAN;
  const Grid<double> all = associations(known);
  return std::accumulate(all.values().begin(), all.values().end(), 0.0) /
         static_cast<double>(known.size() * (known.size() - 1));
}

std::vector<std::vector<KeyWord>> Cooccurrence::most_coherent(std::vector<std::vector<KeyWord>> groups,
                                                              std::size_t count) const {
  std::map<std::string, double> best;
  for (const auto& words : groups) {
    for (const KeyWord& word : words) best[word.word] = std::max(best[word.word], word.keyness);
  }
  const auto own_worth = [&](const KeyWord& word) {
    return std::log(word.keyness) + kExclusivity * std::log(word.keyness / best.at(word.word));
  };
  parallel_for(groups.size(), [&](std::size_t g) {
    std::vector<KeyWord>& words = groups[g];
    while (words.size() > count && !words.back().is_shared) words.pop_back();
    std::ranges::stable_sort(words, std::greater(),
                             [&](const KeyWord& word) { return std::pair(word.is_shared, own_worth(word)); });
    const Grid<double> together = associations(words);
    std::vector<std::int32_t> kept = indices(words.size());
    const auto worth = [&](std::int32_t candidate) {
      double sum = 0;
      for (const std::int32_t other : kept) sum += together(candidate, other);
      return own_worth(words[candidate]) + kAssociation * sum / static_cast<double>(kept.size() - 1);
    };
    while (kept.size() > std::max(count, kAlwaysKept))
      kept.erase(std::ranges::min_element(kept.begin() + kAlwaysKept, kept.end(), {}, worth));
    std::vector<KeyWord> chosen;
    chosen.reserve(kept.size());
    for (const std::int32_t index : kept) chosen.push_back(std::move(words[index]));
    words = std::move(chosen);
  });
  return groups;
}

}  // namespace vl
