#include "analyses/topics/stanzas.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analyses/labels.hpp"
#include "core/parallel.hpp"
#include "text/keyness.hpp"
#include "text/lyrics.hpp"

namespace vl::topics {
namespace {

/// Stanzas take as long again to embed as their songs did.
constexpr std::size_t kMostEmbedded = 2000;

Labels by_embedding(const Topics& topics, const Stanzas& stanzas, VectorCache& cache) {
  Matrix vectors = song_vectors(stanzas.texts, {}, cache);
  // A stanza is shorter than a song, which alone moves its vector.
  subtract_row(vectors, mean_row(vectors).values());
  Matrix centred = *topics.vectors;
  subtract_row(centred, mean_row(centred).values());
  return nearest_centres(vectors, centroids(centred, topics.songs.topic));
}

/// Naive Bayes, with each topic's rate of a word drawn towards the corpus's by this many songs' worth.
Labels by_words(const Topics& topics, const Stanzas& stanzas) {
  constexpr float kPriorSongs = 20;
  constexpr std::size_t kFewestSongs = 3;
  const WordCorpus& songs = stanzas.songs;
  std::vector<std::size_t> holders(songs.words.size());
  for (const auto& text : songs.texts) {
    for (const std::int32_t word : text) ++holders[word];
  }
  std::vector<std::int32_t> row_of(holders.size(), -1);
  std::int32_t rows = 0;
  for (std::size_t word = 0; word < holders.size(); ++word) row_of[word] = holders[word] < kFewestSongs ? -1 : rows++;
  Matrix evidence(rows, topics.sizes.size());
  std::vector<float> totals(topics.sizes.size());
  float total = 0;
  for (std::size_t i = 0; i < songs.texts.size(); ++i) {
    const std::int32_t topic = topics.songs.topic[i];
    for (const std::int32_t word : songs.texts[i]) {
      if (row_of[word] >= 0 && topic >= 0) ++evidence(row_of[word], topic);
    }
    total += static_cast<float>(songs.texts[i].size());
    if (topic >= 0) totals[topic] += static_cast<float>(songs.texts[i].size());
  }
  const float prior = kPriorSongs * total / static_cast<float>(songs.texts.size());
  for (std::size_t word = 0; word < holders.size(); ++word) {
    if (row_of[word] < 0) continue;
    const float rate = static_cast<float>(holders[word]) / total;
    for (const std::int32_t t : topics.ranked)
      evidence(row_of[word], t) = std::log((evidence(row_of[word], t) + prior * rate) / (totals[t] + prior));
  }
  const auto classify = [&](std::size_t s) {
    std::vector<float> scores(topics.sizes.size());
    bool informed = false;
    for (const std::int32_t word : stanzas.words[s]) {
      if (row_of[word] >= 0) add_scaled(scores, evidence.row(row_of[word]), 1);
      informed = informed || row_of[word] >= 0;
    }
    return informed && !topics.ranked.empty()
               ? std::ranges::max(topics.ranked, {}, [&](std::int32_t t) { return scores[t]; })
               : -1;
  };
  return parallel_map(stanzas.texts.size(), classify, 512);
}

}  // namespace

Stanzas::Stanzas(const Corpus& corpus) {
  std::vector<std::string_view> languages;
  for (const Song& song : corpus.songs()) {
    for (const std::string_view stanza : stanzas_of(song.lyrics)) {
      if (std::ranges::count(std::span(texts).subspan(starts.back()), stanza) == 0) texts.push_back(stanza);
    }
    starts.push_back(texts.size());
    languages.resize(texts.size(), song.language);
  }
  songs = label_words(texts, languages);
  words = std::move(songs.texts);
  const auto words_of = [&](std::size_t song) {
    std::vector<std::int32_t> all;
    for (std::size_t s = starts[song]; s < starts[song + 1]; ++s) {
      const auto added = all.insert(all.end(), words[s].begin(), words[s].end());
      std::inplace_merge(all.begin(), added, all.end());
    }
    all.erase(std::ranges::unique(all).begin(), all.end());
    return all;
  };
  songs.texts = parallel_map(corpus.size(), words_of, 256);
}

void describe_stanzas(Topics& topics, const Stanzas& stanzas, const Options& options, VectorCache* cache,
                      Result& result) {
  const Corpus& corpus = *topics.corpus;
  const bool embeds =
      cache != nullptr && (options.stanzas == "embed" || (options.stanzas == "auto" && corpus.size() <= kMostEmbedded));
  const Labels found = embeds ? by_embedding(topics, stanzas, *cache) : by_words(topics, stanzas);
  Table& table = result.tables["topics.stanzas"] = info().table("topics.stanzas");
  for (std::size_t i = 0; i < corpus.size(); ++i) {
    Labels all;
    Labels distinct;
    std::size_t number = 0;
    const auto own = std::span(stanzas.texts).subspan(stanzas.starts[i]);
    for (const std::string_view stanza : stanzas_of(corpus[i].lyrics)) {
      const std::int32_t topic =
          all.emplace_back(found[stanzas.starts[i] + (std::ranges::find(own, stanza) - own.begin())]);
      table.add_row({corpus[i].id, ++number, topic < 0 ? Cell() : topic});
      if (topic >= 0 && std::ranges::count(distinct, topic) == 0) distinct.push_back(topic);
    }
    std::ranges::stable_sort(distinct, std::greater(),
                             [&](std::int32_t topic) { return std::ranges::count(all, topic); });
    topics.stanza_topics.push_back(fmt::to_string(fmt::join(distinct, ";")));
  }
  result.methods.emplace_back(
      embeds ? "Each stanza was embedded, and given the topic whose centre is nearest."
             : "Each stanza was given the topic under which its words are likeliest (naive Bayes).");
}

}  // namespace vl::topics
