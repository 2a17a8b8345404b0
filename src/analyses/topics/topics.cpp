#include "analyses/topics/topics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyses/phrases.hpp"
#include "analyses/plots.hpp"
#include "analyses/topics/findings.hpp"
#include "analyses/topics/layouts.hpp"
#include "core/strings.hpp"

namespace vl::topics {
namespace {

constexpr std::size_t kFewestSongs = 20;

/// Whether two results were asked for with the same songs in mind, the same vectors and the same fit.
bool same_fit(const ResultManifest& a, const ResultManifest& b) {
  FitOptions unused;
  std::vector<std::string> names{"seed", "where"};
  for (const Field& field : fields_of(unused)) names.push_back(field.name());
  const auto value = [](const std::map<std::string, std::string>& values, const std::string& name) {
    return values.contains(name) ? values.at(name) : "";
  };
  return a.version == b.version && a.inputs == b.inputs && value(a.model, "digest") == value(b.model, "digest") &&
         std::ranges::all_of(names,
                             [&](const std::string& name) { return value(a.options, name) == value(b.options, name); });
}

void add_tables(const Topics& topics, Result& result) {
  Table& songs = result.tables["topics.songs"] = info().table("topics.songs");
  const Assignment& found = topics.songs;
  for (std::size_t i = 0; i < topics.corpus->size(); ++i) {
    const Song& song = (*topics.corpus)[i];
    songs.add_row({song.id, song.title, song.artist, found.topic[i], found.nearest[i], found.confidence[i],
                   topics.stanza_topics[i], found.map(i, 0), found.map(i, 1)});
  }
  Table& steps = result.tables["topics.hierarchy"] = info().table("topics.hierarchy");
  // The model may have topics whose songs have all been excluded since.
  std::vector<std::size_t> sizes = topics.sizes;
  std::vector<std::string> labels = topics.labels;
  sizes.resize(count_groups(topics.model->topic));
  labels.resize(sizes.size());
  for (const Merge& merge : hierarchy(*topics.model)) {
    steps.add_row({steps.rows() + 1, merge.topic, merge.absorbs, merge.distance,
                   sizes[merge.topic] += sizes[merge.absorbs], labels[merge.topic], labels[merge.absorbs]});
  }
}

std::string fit_method(const TopicModel& model, const FitOptions& options, const AnalysisInput& input) {
  const std::string vectors = input.vectors == nullptr
                                  ? "Songs were represented by vectors that the user gave."
                                  : describe_song_vectors(options.vectors, input.vectors->encoder());
  const std::string recipe = options.method == "graph"
                                 ? fmt::format(
                                       "Each was linked to its {} nearest by cosine similarity. Topics are the "
                                       "consensus of repeated Leiden partitions of that graph, "
                                       "and any other song takes the topic whose centre is nearest.",
                                       model.neighbors.columns())
                                 : fmt::format(
                                       "They were laid out by UMAP ({} neighbours, 5 dimensions, minimum distance 0, "
                                       "cosine) and clustered by HDBSCAN (clusters of at least "
                                       "{}, excess of mass). Any other song is transformed and predicted likewise.",
                                       options.neighbors, density_clusters(options).min_cluster_size);
  return fmt::format(
      "{} Topics were fitted on {} distinct songs{}. {}{}", vectors, with_commas(model.topic.size()),
      options.per_genre > 0 ? fmt::format(", at most {} of each genre", with_commas(options.per_genre)) : "", recipe,
      describe_recall(model.recall));
}

class TopicAnalysis final : public Analysis {
 public:
  [[nodiscard]] const AnalysisInfo& info() const override { return topics::info(); }
  [[nodiscard]] Fields fields() override { return fields_of(options_); }

  [[nodiscard]] std::string default_model(const Corpus& corpus, bool /*as_published*/) const override {
    // For English songs this is the paper's model, which could not read any others.
    return options_.fit.own_vectors.empty() ? model_suiting(corpus) : "";
  }

  [[nodiscard]] std::vector<Path> input_files() const override {
    return options_.fit.own_vectors.empty() ? std::vector<Path>() : std::vector<Path>{options_.fit.own_vectors};
  }

  void check(const Corpus& corpus) const override {
    require_songs(corpus, kFewestSongs, "topics", "Add songs, or loosen --where.");
  }

  void embed(const Corpus& corpus, VectorCache& cache, const Context& /*context*/) const override {
    (void)corpus_vectors(corpus, options_.fit.vectors, cache);
  }

  [[nodiscard]] Result run(const AnalysisInput& input) const override {
    const Corpus& corpus = input.corpus;
    Matrix vectors = input.vectors == nullptr ? read_song_vectors(options_.fit.own_vectors, corpus)
                                              : corpus_vectors(corpus, options_.fit.vectors, *input.vectors);
    const bool continues =
        input.previous != nullptr && !options_.refit && same_fit(input.previous->manifest(), input.manifest);
    TopicModel model = continues ? TopicModel::load(*input.previous) : TopicModel();
    if (continues) {
      subtract_row(vectors, model.origin.values());
    } else {
      if (input.previous != nullptr && !saved_names(*input.previous).empty()) {
        input.context.warn("these topics are fitted anew, so the names given to the earlier ones no longer apply");
      }
      SongSpace space = centred(std::move(vectors), options_.fit.vectors);
      model = fit_model(corpus, space, options_.fit, input.context);
      vectors = std::move(space.vectors);
    }
    apply_edits(model, options_);

    Topics topics{.corpus = &corpus,
                  .model = &model,
                  .vectors = &vectors,
                  .songs = assign(model, vectors, options_.fit, input.context)};
    topics.sizes = group_sizes(topics.songs.topic);
    topics.ranked = indices(topics.sizes.size());
    std::erase_if(topics.ranked, [&](std::int32_t topic) { return topics.sizes[topic] == 0; });
    std::ranges::stable_sort(topics.ranked, std::greater(), [&](std::int32_t topic) { return topics.sizes[topic]; });

    Result result{.methods = {fit_method(model, options_.fit, input)}};
    if (model.merges + model.names.size() > 0) {
      result.methods.front() += fmt::format(" Afterwards, the user made {} and renamed {}.",
                                            counted(model.merges, "merge"), counted(model.names.size(), "topic"));
    }
    describe_words(topics, options_, input, result);
    describe_genres(topics, result);
    describe_time(topics, options_, input.context, result);
    add_tables(topics, result);
    if (topics.songs.strangers > 0 && continues) {
      result.findings.push_back(
          fmt::format("{} joined topics that were fitted without them. To fit on the corpus as it now is, use --refit.",
                      counted(topics.songs.strangers, "song")));
    }
    result.figures.insert(result.figures.begin(),
                          {"map", "Map of the topics",
                           "Songs that mean alike lie close together; longer distances and the axes mean nothing." +
                               map_sample_note(corpus),
                           song_map(corpus, topics.songs.map, topics.songs.topic, topics.labels)});
    std::move(model).save(result);
    return result;
  }

  [[nodiscard]] bool can_place() const override { return true; }

  [[nodiscard]] Table place(const SavedResult& saved, std::span<const std::string_view> lyrics, VectorCache& cache,
                            const Context& context) const override {
    const TopicModel model = TopicModel::load(saved);
    Matrix vectors = song_vectors(lyrics, options_.fit.vectors, cache);
    subtract_row(vectors, model.origin.values());
    const Assignment found = assign(model, vectors, options_.fit, context);
    const Table topics = saved.table("topics.topics");
    std::map<std::int64_t, std::string_view> labels;
    for (std::size_t row = 0; row < topics.rows(); ++row)
      labels[topics["topic"][row].integer()] = topics["label"][row].text();
    Table table({{"topic", Type::integer},
                 {"topic_label"},
                 {"nearest_topic", Type::integer},
                 {"topic_confidence", Type::real},
                 {"confidence", Type::real},
                 {"x", Type::real},
                 {"y", Type::real}});
    for (std::size_t i = 0; i < lyrics.size(); ++i) {
      table.add_row({found.topic[i], labels[found.topic[i]], found.nearest[i], found.confidence[i], found.confidence[i],
                     found.map(i, 0), found.map(i, 1)});
    }
    return table;
  }

 private:
  Options options_;
};

}  // namespace
}  // namespace vl::topics

std::unique_ptr<vl::Analysis> vl::make_topics() { return std::make_unique<topics::TopicAnalysis>(); }
