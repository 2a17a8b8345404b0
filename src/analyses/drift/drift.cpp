#include "analyses/drift/drift.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyses/drift/comparison.hpp"
#include "analyses/drift/models.hpp"
#include "analyses/phrases.hpp"
#include "analyses/song_vectors.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "text/lyrics.hpp"
#include "text/word_corpus.hpp"

namespace vl::drift {
namespace {

/// Lists every song, and then drops those that the language model refused, with any group that this empties.
void leave_out_refused(Comparison& comparison, Result& result) {
  std::vector<Reading>& readings = comparison.readings;
  std::vector<Group>& groups = comparison.groups.all;
  Table& table = result.tables["drift.songs"] = info().table("drift.songs");
  for (const Reading& one : readings)
    table.add_row({one.song->id, one.song->title, one.song->artist, groups[one.group].name, one.words,
                   one.portions.size(), one.refusal});
  const auto is_refused = [](const Reading& one) { return !one.refusal.empty(); };
  const auto first = std::ranges::find_if(readings, is_refused);
  const std::string example = first == readings.end() ? "" : first->refusal;
  if (const std::size_t refused = std::erase_if(readings, is_refused); refused > 0)
    comparison.groups.notes.push_back(
        fmt::format("The language model gave nothing usable for {}, left out of every measure; drift.songs says why.",
                    counted(refused, "song")));
  std::vector<Group> kept;
  for (std::int32_t i = 0, last = -1; i < std::ssize(readings); ++i) {
    if (std::exchange(last, readings[i].group) != readings[i].group) {
      kept.push_back(std::move(groups[last]));
      comparison.members.emplace_back();
    }
    readings[i].group = static_cast<std::int32_t>(kept.size() - 1);
    comparison.members.back().push_back(i);
  }
  groups = std::move(kept);
  if (groups.size() < 2)
    throw Error(fmt::format("the language model left too few songs to compare ({})", example),
                "Try another model, or narrow --llm-for.");
}

std::vector<SongTexts> texts_of(std::span<const Reading> readings, Measure measure) {
  std::vector<SongTexts> songs;
  for (const Reading& one : readings) {
    songs.push_back({.texts = {one.portions.begin(), one.portions.end()}, .language = one.song->language});
    if (measure != kPortion) songs.back().texts = {measure == kFull ? one.song->lyrics : one.themes};
  }
  return songs;
}

Matrix whole_songs(std::span<const Reading> readings, const Options& options, VectorCache& cache) {
  std::vector<std::string_view> lyrics;
  for (const Reading& one : readings) lyrics.push_back(one.song->lyrics);
  return kept_song_vectors(lyrics, {.song_vector = options.song_vector}, cache);
}

Table texts_table(std::span<const Reading> readings) {
  Table table = info().table("drift.texts");
  for (const Reading& one : readings) {
    for (const std::string& portion : one.portions) table.add_row({one.song->id, "portion", portion});
    table.add_row({one.song->id, "themes", one.themes});
  }
  return table;
}

Excerpt excerpt_of(const PairSample& sample, const Comparison& comparison) {
  constexpr std::size_t kMostSongs = 500;
  const std::size_t each = std::clamp<std::size_t>(kMostSongs / comparison.members.size(), 3, 25);
  std::vector<std::size_t> taken(comparison.members.size());
  std::vector<std::size_t> places;
  Excerpt excerpt;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (taken[comparison.readings[sample.songs()[i]].group]++ >= each) continue;
    for (const std::size_t j : places) excerpt.pairs.push_back(sample.row(i)[j]);
    places.push_back(i);
    excerpt.songs.push_back(sample.songs()[i]);
  }
  return excerpt;
}

/// Every measure's matrices, and its pairs in the sample.
void measure(Comparison& comparison, PairSample& sample, Models& models, const Options& options, const Context& context,
             Result& result) {
  std::vector<Reading>& readings = comparison.readings;
  const auto add = [&](Part part, const Similarity& similarity, std::size_t parts) {
    part.matrices = group_matrices(similarity, comparison.members,
                                   sample.collector(part.measure, 1 / static_cast<float>(parts)), context);
    comparison.parts.push_back(std::move(part));
  };
  if (!options.asks_llm("themes")) {
    const auto ranker = std::ranges::find_if(models.all, [](TextModel& model) { return model.cache() != nullptr; });
    VectorCache* cache = ranker == models.all.end() ? nullptr : ranker->cache();
    choose_themes(readings, cache == nullptr ? Matrix() : whole_songs(readings, options, *cache), cache);
  }
  for (const Measure measure : {kFull, kPortion, kTopic}) {
    for (TextModel& model : models.all) {
      const bool is_pooled = measure == kFull && model.cache() != nullptr;
      add({measure, model.embedder().name()},
          *make_vector_similarity(is_pooled ? model.one_each(whole_songs(readings, options, *model.cache()))
                                            : model.vectors(texts_of(readings, measure))),
          models.all.size());
    }
  }
  for (const auto& [name, list] : {std::pair{"written", &Reading::written}, {"lemmas", &Reading::lemmas}}) {
    const WordCorpus words = index_words(readings.size(), [&](std::size_t i, const EmitWord& emit) {
      for (const std::string_view word : lines_of(readings[i].*list)) emit(word);
    });
    for (const bool repeats : {true, false})
      add({kWord, "", std::string(name) + (repeats ? "" : "_distinct")}, *make_overlap(words.texts, repeats), 4);
  }
  result.tables["drift.passages"] =
      alike_passages(readings, sample, models.all.front().vectors(texts_of(readings, kPortion)));
}

/// Tests the trends, against the null if there is to be one, and returns the table drift.matrix.
Table judge(Comparison& comparison, PairSample& sample, const Options& options, const Context& context) {
  comparison.excerpt = excerpt_of(sample, comparison);
  comparison.tested_songs = sample.size();
  const TrendTest trend(sample, comparison.readings, comparison.groups, options.length_null);
  const Slopes raw = trend.slopes();
  if (options.length_null) {
    const LengthNull null(comparison.readings, sample);
    null.subtract_from(sample);
    for (const Measure one : {kFull, kPortion, kTopic, kWord})
      comparison.expected.at(one) = null.between_groups(one, comparison.members);
    std::vector<double> times;
    for (const std::int32_t song : sample.songs())
      times.push_back(comparison.groups.all[comparison.readings[song].group].time);
    comparison.time_from_length = null.explains(times, sample);
  }
  comparison.trends = trend.test(context);
  for (std::size_t m = 0; m < raw.size(); ++m) comparison.trends.at(m).raw_slope = raw.at(m);
  return combine_matrices(comparison, trend.deviations());
}

std::vector<std::string> methods(const Comparison& comparison, const Models& models, const Options& options,
                                 bool as_published) {
  std::vector<std::string> names;
  for (const TextModel& model : models.all) names.push_back(model.embedder().description());
  const auto source = [&](const char* task, const char* ours) {
    return options.asks_llm(task) ? "given by the language model " + options.llm_model : ours;
  };
  std::vector<std::string> paragraphs{
      fmt::format(
          "{} in {} groups by {} were compared in pairs{}, with vectors from {}. The measures are the similarity of "
          "whole lyrics "
          "({}); the sum of the three highest similarities of portions; the similarity of lists of themes; and shared "
          "nouns, verbs and adjectives, "
          "as written and as lemmas, with and without repeats. Portions were {}. Themes were {}. Lemmas and word "
          "classes were {}.",
          counted(comparison.readings.size(), "song"), comparison.members.size(), options.by,
          options.repeats ? "" : ", one version of each", join(names, "; "),
          options.song_vector == "opening" ? "as much as the model reads" : "the mean over " + options.song_vector,
          source("portions", "stanzas, or runs of lines where a stanza is long or a text has none"),
          source("themes", "each song's five best key phrases"),
          source("lemmas", "from tables, which only approximate tagging")),
      fmt::format("The trend is the slope of the mean likeness within a group, on {}. {}",
                  counted(comparison.tested_songs, "song"),
                  options.length_null
                      ? "Pairs by one artist were left out. From each pair was subtracted what songs of those lengths "
                        "share, by a smooth function of their "
                        "words and portions fitted to all pairs. The p-value is the larger of two from permuting songs "
                        "among groups, freely and within bands of length; the interval resamples artists."
                      : "The p-value is from permuting songs among groups, and the interval resamples artists; the "
                        "paper has neither. Neither allows for length.")};
  if (!as_published) return paragraphs;
  std::vector<std::string> ours;
  for (const std::string& task : Options().llm_for) {
    if (!options.asks_llm(task)) ours.push_back(task);
  }
  paragraphs.push_back(
      fmt::format("Substitutions: the paper has multilingual-e5-large, text-embedding-3-large and colbert-xm where the "
                  "models above stand, and gemini-1.5-flash "
                  "with spaCy for portions, themes and lemmas{}. Words as written are in lower case here.",
                  ours.empty() ? "" : ", of which " + in_prose(ours) + " were made locally"));
  return paragraphs;
}

class DriftAnalysis final : public Analysis {
 public:
  [[nodiscard]] const AnalysisInfo& info() const override { return drift::info(); }
  [[nodiscard]] Fields fields() override { return fields_of(options_); }
  [[nodiscard]] std::vector<std::string> named_models() const override { return comma_list(options_.models); }

  [[nodiscard]] std::string default_model(const Corpus& corpus, bool /*as_published*/) const override {
    return named_models().empty() && options_.embedding_url.empty() ? model_suiting(corpus) : kOnlyIfNamed;
  }

  void check(const Corpus& corpus) const override {
    check_endpoints(options_);
    (void)make_groups(corpus, options_, 0);
  }

  void embed(const Corpus& corpus, VectorCache& cache, const Context& context) const override {
    try {
      check(corpus);
    } catch (const InputError&) {
      return;  // It would be skipped, and so needs no vectors.
    }
    std::vector<Reading> readings = read_songs(corpus, make_groups(corpus, options_, context.seed), options_);
    choose_themes(readings, whole_songs(readings, options_, cache), &cache);
    std::vector<std::string_view> texts;
    for (const Reading& one : readings) {
      texts.insert(texts.end(), one.portions.begin(), one.portions.end());
      texts.emplace_back(one.themes);
    }
    (void)cache.vectors(texts);
  }

  [[nodiscard]] Result run(const AnalysisInput& input) const override {
    Result result;
    Comparison comparison{.groups = make_groups(input.corpus, options_, input.context.seed)};
    Models models(options_, input);
    comparison.readings = read_songs(input.corpus, comparison.groups, options_);
    ask_language_model(comparison.readings, options_, input);
    leave_out_refused(comparison, result);
    {
      PairSample sample(comparison.readings, input.context.seed);
      measure(comparison, sample, models, options_, input.context, result);
      result.tables["drift.matrix"] = judge(comparison, sample, options_, input.context);
    }
    result.methods = methods(comparison, models, options_, input.manifest.options.at("as_published") == "true");
    models.all.clear();
    result.tables["drift.texts"] = texts_table(comparison.readings);
    describe_drift(comparison, options_, input.context.seed, result);
    add_figures(comparison, options_, result);
    return result;
  }

 private:
  Options options_;
};

}  // namespace
}  // namespace vl::drift

std::unique_ptr<vl::Analysis> vl::make_drift() { return std::make_unique<drift::DriftAnalysis>(); }
