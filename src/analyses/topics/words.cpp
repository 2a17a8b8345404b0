#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyses/labels.hpp"
#include "analyses/phrases.hpp"
#include "analyses/plots.hpp"
#include "analyses/topics/stanzas.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "stats/resample.hpp"
#include "text/class_tfidf.hpp"
#include "text/coherence.hpp"

namespace vl::topics {
namespace {

constexpr std::size_t kWords = 10;
constexpr std::size_t kCandidates = 40;
constexpr std::size_t kPanels = 12;
using TopicWords = std::vector<std::vector<KeyWord>>;

TopicWords published_words(const Topics& topics) {
  // BERTopic joins songs in the order given, which decides the bigrams between them.
  const Corpus& corpus = *topics.corpus;
  std::vector<std::int32_t> order = indices(corpus.size());
  std::ranges::sort(order, {}, [&](std::int32_t song) { return corpus.row_of(song); });
  return class_tfidf(gathered(corpus.all(&Song::lyrics), order), gathered(topics.songs.topic, order), kWords);
}

struct Quality {
  double outliers = 0;
  double largest = 0;
  double coherence = NAN;
  double diversity = NAN;
};

Quality measure(const Topics& topics, const TopicWords& words, std::span<const double> coherence) {
  const auto songs = static_cast<double>(topics.corpus->size());
  Quality quality{.outliers = static_cast<double>(std::ranges::count(topics.songs.topic, -1)) / songs};
  std::set<std::string_view> distinct;
  double listed = 0;
  std::vector<double> known;
  for (const std::int32_t topic : topics.ranked) {
    quality.largest = std::max(quality.largest, static_cast<double>(topics.sizes[topic]) / songs);
    for (const KeyWord& word : words[topic]) distinct.insert(word.word);
    listed += static_cast<double>(words[topic].size());
    if (!std::isnan(coherence[topic])) known.push_back(coherence[topic]);
  }
  quality.coherence = mean(known);
  quality.diversity = static_cast<double>(distinct.size()) / listed;
  return quality;
}

void add_findings(const Topics& topics, const Quality& quality, Result& result) {
  std::vector<std::string> largest;
  for (const std::int32_t topic : std::span(topics.ranked).first(std::min<std::size_t>(3, topics.ranked.size()))) {
    largest.push_back(
        fmt::format("“{}” ({})", topics.labels[topic],
                    percent(static_cast<double>(topics.sizes[topic]) / static_cast<double>(topics.corpus->size()))));
  }
  result.findings.push_back(
      fmt::format("The {} have {}{}.{}", counted(topics.corpus->size(), "song"), counted(topics.ranked.size(), "topic"),
                  quality.outliers == 0 ? "" : fmt::format(", and {} are outliers", percent(quality.outliers)),
                  largest.empty() ? "" : fmt::format(" The largest are {}.", in_prose(largest))));
  if (topics.model->reduced.rows() > 0 && (quality.largest > 0.5 || quality.outliers > 0.5)) {
    result.findings.push_back(
        fmt::format("Density clustering has collapsed: {}. Lyrics form one dense cloud, so these are poor topics; "
                    "--method graph divides it into themes.",
                    quality.largest > 0.5 ? fmt::format("one topic holds {} of the songs", percent(quality.largest))
                                          : "most songs are outliers"));
  } else if (!std::isnan(quality.coherence)) {
    const double agreement = topics.model->agreement;
    result.findings.push_back(fmt::format(
        "Their words have a coherence of {:.2f} (NPMI, where 0 is chance), and {} of them are distinct.{}",
        quality.coherence, percent(quality.diversity),
        std::isnan(agreement)
            ? ""
            : fmt::format(
                  " Two fits from different seeds, each with half the runs, agree at {:.2f}, where 1 is identical.",
                  agreement)));
  }
}

void add_tables(const Topics& topics, const TopicWords& words, std::span<const double> coherence, Result& result) {
  const Corpus& corpus = *topics.corpus;
  const auto typical = typical_songs(*topics.vectors, topics.songs.topic, authors_of(corpus), 3);
  Table& table = result.tables["topics.topics"] = info().table("topics.topics");
  Table& scores = result.tables["topics.words"] = info().table("topics.words");
  const auto add = [&](std::int32_t topic, std::size_t size, std::span<const KeyWord> own) {
    const bool is_topic = topic >= 0;
    table.add_row({topic, is_topic ? topics.labels[topic] : "outliers", size,
                   static_cast<double>(size) / static_cast<double>(corpus.size()), word_list(own, kWords),
                   is_topic ? song_list(corpus, typical[topic]) : "", is_topic ? coherence[topic] : NAN,
                   topics.model->names.contains(topic)});
    for (std::size_t rank = 0; rank < own.size(); ++rank)
      scores.add_row({topic, rank + 1, own[rank].word, own[rank].keyness});
  };
  if (const std::size_t outliers = std::ranges::count(topics.songs.topic, -1); outliers > 0) {
    add(-1, outliers, words.size() > topics.sizes.size() ? words.back() : std::span<const KeyWord>());
  }
  for (std::int32_t topic = 0; topic < std::ssize(topics.sizes); ++topic) {
    if (topics.sizes[topic] > 0) add(topic, topics.sizes[topic], words[topic]);
  }
}

Figure words_figure(const Topics& topics, const TopicWords& words, const std::string& score) {
  std::vector<Panel> panels;
  for (const std::int32_t topic : std::span(topics.ranked).first(std::min(kPanels, topics.ranked.size()))) {
    Panel& panel = panels.emplace_back(Panel{.title = topics.name(topic), .colour = static_cast<std::size_t>(topic)});
    for (const KeyWord& word : words[topic]) {
      panel.categories.push_back(word.word);
      panel.values.push_back(word.keyness);
    }
  }
  return {"words", "Words of the largest topics", fmt::format("Bars show {}.", score), bar_panels(panels)};
}

}  // namespace

void describe_words(Topics& topics, const Options& options, const AnalysisInput& input, Result& result) {
  const Stanzas stanzas(input.corpus);
  const Cooccurrence together(stanzas.songs);
  const bool by_keyness = options.words == "keyness";
  const TopicWords words =
      by_keyness ? together.most_coherent(
                       key_words(stanzas.songs, topics.songs.topic, authors_of(input.corpus), kCandidates), kWords)
                 : published_words(topics);
  for (std::int32_t topic = 0; topic < std::ssize(topics.sizes); ++topic) {
    const auto name = topics.model->names.find(topic);
    const std::string label = by_keyness ? label_of(words[topic]) : word_list(words[topic], 3);
    topics.labels.push_back(name != topics.model->names.end() ? name->second : label);
    if (topics.labels.back().empty()) topics.labels.back() = fmt::format("topic {}", topic);
  }
  const auto coherence =
      parallel_map(topics.sizes.size(), [&](std::size_t topic) { return together.coherence(words[topic]); });
  const Quality quality = measure(topics, words, coherence);
  add_tables(topics, words, coherence, result);
  add_findings(topics, quality, result);
  Table& table = result.tables["topics.quality"] = info().table("topics.quality");
  for (const auto& [metric, value] : {std::pair{"topics", static_cast<double>(topics.ranked.size())},
                                      {"outliers", quality.outliers},
                                      {"largest", quality.largest},
                                      {"coherence", quality.coherence},
                                      {"diversity", quality.diversity},
                                      {"agreement", topics.model->agreement},
                                      {"neighbor_recall", topics.model->recall}}) {
    table.add_row({metric, value});
  }
  if (!topics.ranked.empty())
    result.figures.push_back(words_figure(
        topics, words, by_keyness ? "keyness: how far a word's use in the topic exceeds chance" : "c-TF-IDF"));
  result.methods.emplace_back(
      by_keyness
          ? "A topic's 40 candidate words were ranked by the log-likelihood ratio of the songs that hold them, without "
            "stop words and vocables, "
            "and with words of at least three artists first. Ten were chosen for their keyness, for belonging to no "
            "other topic more, and for occurring together in songs, so the "
            "coherence reported (mean NPMI over songs) is partly one that was sought."
          : "A topic's terms are the words and bigrams with the highest c-TF-IDF, from scikit-learn's tokens without "
            "its English stop words, with "
            "outliers as a class. Coherence is the mean NPMI, over songs, of the terms that are single content words.");
  describe_stanzas(topics, stanzas, options, input.vectors, result);
}

}  // namespace vl::topics
