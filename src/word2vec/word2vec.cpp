#include "word2vec/word2vec.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/groups.hpp"
#include "core/parallel.hpp"
#include "word2vec/steps.hpp"

namespace vl {
namespace {

constexpr double kLastAlpha = 1e-4;

/// Draws words in proportion to count^0.75, by Walker's alias method.
class NoiseWords {
 public:
  explicit NoiseWords(std::span<const std::size_t> counts) : slots_(counts.size()) {
    std::vector<double> mass;
    for (const std::size_t count : counts) mass.push_back(std::pow(count, 0.75));
    const double each = std::accumulate(mass.begin(), mass.end(), 0.0) / static_cast<double>(mass.size());
    std::vector<std::int32_t> light;
    std::vector<std::int32_t> heavy;
    for (const std::int32_t word : indices(mass.size())) {
      slots_[word] = {.limit = UINT32_MAX, .alias = word};
      (mass[word] < each ? light : heavy).push_back(word);
    }
    while (!light.empty() && !heavy.empty()) {
      const std::int32_t word = light.back();
      const std::int32_t filler = heavy.back();
      light.pop_back();
      slots_[word] = {.limit = static_cast<std::uint32_t>(mass[word] / each * UINT32_MAX), .alias = filler};
      mass[filler] -= each - mass[word];
      if (mass[filler] >= each) continue;
      heavy.pop_back();
      light.push_back(filler);
    }
  }

  std::int32_t draw(Random& random) const {
    const std::uint64_t bits = random.next();
    const auto word = static_cast<std::int32_t>(((bits >> 32) * slots_.size()) >> 32);
    // Arithmetic, since a branch here could not be predicted.
    const std::int32_t stays = -static_cast<std::int32_t>(static_cast<std::uint32_t>(bits) < slots_[word].limit);
    return (word & stays) | (slots_[word].alias & ~stays);
  }

 private:
  struct Slot {
    std::uint32_t limit = 0;
    std::int32_t alias = 0;
  };
  std::vector<Slot> slots_;
};

/// A corpus word's row, and its chance in 2^32 of surviving the thinning of common words.
struct Entry {
  std::int32_t row = 0;
  std::uint32_t chance = 0;
};

std::vector<Entry> choose_vocabulary(const WordCorpus& corpus, std::span<const std::size_t> counts,
                                     const Word2vecOptions& options, WordVectors& model) {
  std::vector<std::int32_t> kept = indices(counts.size());
  std::erase_if(kept, [&](std::int32_t word) { return counts[word] < static_cast<std::size_t>(options.min_count); });
  std::ranges::stable_sort(kept, std::greater(), [&](std::int32_t word) { return counts[word]; });
  for (const std::int32_t word : kept) model.counts.push_back(counts[word]);
  const double common = options.sample * std::accumulate(model.counts.begin(), model.counts.end(), 0.0);
  std::vector<Entry> entries(counts.size());
  for (const std::int32_t word : kept) {
    const double ratio = common / static_cast<double>(counts[word]);
    const double chance = common > 0 ? std::min(1.0, std::sqrt(ratio) + ratio) : 1;
    entries[word] = {model.words.add(corpus.words[word]), static_cast<std::uint32_t>(chance * UINT32_MAX)};
  }
  return entries;
}

Matrix without_padding(const Matrix& padded, std::size_t columns) {
  Matrix plain(padded.rows(), columns);
  for (std::size_t row = 0; row < plain.rows(); ++row) std::copy_n(&padded(row, 0), columns, &plain(row, 0));
  return plain;
}

}  // namespace

std::size_t Word2vecOptions::epochs_for(std::size_t words) const {
  return epochs > 0 ? epochs : std::clamp<std::size_t>(divide_up(1'000'000, words + 1), 5, 30);
}

void describe(Fields& fields, Word2vecOptions& options) {
  fields
      .add("architecture", options.architecture, "Whether a word is predicted from each neighbour, or from their mean.")
      .one_of({"skip-gram", "cbow"})
      .published("cbow");
  fields.add("dimensions", options.dimensions, "Of each word's vector.").at_least(2).at_most(2048);
  fields.add("window", options.window, "The most words on each side that count as context.")
      .at_least(1)
      .at_most(kWidestWindow);
  fields.add("negatives", options.negatives, "Random words set against each true one.").at_least(1).at_most(100);
  fields.add("min_count", options.min_count, "Rarer words get no vector.").at_least(1);
  fields.add("epochs", options.epochs, "Passes over the text. 0 is 5, or up to 30 for under 200,000 words.")
      .at_least(0)
      .at_most(1000)
      .published("5");
  fields.add("sample", options.sample, "Words commoner than this share are thinned. 0 keeps them all.")
      .at_least(0)
      .at_most(1);
  fields.add("alpha", options.alpha, "The first learning rate. It falls evenly to 0.0001.")
      .at_least(kLastAlpha)
      .at_most(0.1);
}

WordVectors train_word2vec(const WordCorpus& corpus, std::span<const std::int32_t> texts,
                           const Word2vecOptions& options, Random random, Progress* progress) {
  std::vector<std::size_t> counts(corpus.words.size());
  for (const std::int32_t text : texts) {
    for (const std::int32_t word : corpus.texts[text]) ++counts[word];
  }
  WordVectors model;
  const std::vector<Entry> entries = choose_vocabulary(corpus, counts, options, model);
  const std::size_t dimensions = options.dimensions;
  Network network(model.words.size(), dimensions);
  for (std::size_t row = 0; row < model.words.size(); ++row) {
    for (float& value : network.inputs.row(row).first(dimensions))
      value = static_cast<float>((2 * random.uniform() - 1) / options.dimensions);
  }

  const NoiseWords noise(model.counts);
  const std::size_t words = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
  const std::size_t epochs = options.epochs_for(words);
  std::vector<std::int32_t> order(texts.begin(), texts.end());
  Passage passage{.predictions = 1 + static_cast<std::size_t>(options.negatives)};
  std::size_t done = 0;
  std::size_t reported = 0;
  for (std::size_t epoch = 0; epoch < epochs; ++epoch) {
    random.shuffle(std::span(order));
    for (const std::int32_t text : order) {
      passage.words.resize(corpus.texts[text].size());
      std::size_t kept = 0;
      for (const std::int32_t word : corpus.texts[text]) {
        passage.words[kept] = entries[word].row;
        kept += static_cast<std::uint32_t>(random.next()) < entries[word].chance ? 1 : 0;
      }
      passage.words.resize(kept);
      passage.reaches.resize(kept);
      passage.predicted.resize(kept * passage.predictions);
      for (std::size_t i = 0; i < kept; ++i) {
        passage.reaches[i] = 1 + random.below(options.window);
        std::int32_t* predicted = &passage.predicted[i * passage.predictions];
        predicted[0] = passage.words[i];
        for (std::size_t n = 1; n < passage.predictions; ++n) predicted[n] = noise.draw(random);
      }
      const double share = static_cast<double>(done) / static_cast<double>(epochs * words + 1);
      learn(network, passage, static_cast<float>(std::lerp(options.alpha, kLastAlpha, share)),
            options.architecture == "cbow");
      done += corpus.texts[text].size();
      if (done - reported < 100'000) continue;
      check_cancelled();
      if (progress != nullptr) progress->advance(done - reported);
      reported = done;
    }
  }
  if (progress != nullptr) progress->advance(done - reported);
  model.vectors = without_padding(network.inputs, dimensions);
  model.outputs = without_padding(network.outputs, dimensions);
  return model;
}

}  // namespace vl
