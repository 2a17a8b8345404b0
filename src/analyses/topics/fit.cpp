#include <algorithm>
#include <unordered_set>

#include "analyses/labels.hpp"
#include "analyses/topics/layouts.hpp"
#include "analyses/topics/model.hpp"
#include "core/error.hpp"
#include "core/random.hpp"
#include "graph/consensus.hpp"

namespace vl::topics {
namespace {

/// The songs to fit on. Equal vectors come once, so that equal texts cannot get different topics.
std::vector<std::int32_t> fitted_songs(const Corpus& corpus, const Matrix& vectors, const FitOptions& options,
                                       const Context& context) {
  std::vector<std::int32_t> songs = indices(corpus.size());
  if (options.per_genre > 0) {
    const Grouping genres = group_values(corpus.all(&Song::genre));
    std::vector<int> taken(genres.names.size() + 1);
    Random(context.seed, "strata").shuffle(std::span(songs));
    std::erase_if(songs, [&](std::int32_t song) { return ++taken[genres.label[song] + 1] > options.per_genre; });
    std::ranges::sort(songs);
  }
  std::unordered_set<std::string_view> seen;
  std::unordered_set<std::string_view> families;
  std::erase_if(songs, [&](std::int32_t song) {
    // In the graph, a much covered song would be a topic by itself.
    return (options.method == "graph" && !families.insert(corpus[song].family).second) ||
           !seen.insert(bytes_of(vectors.row(song))).second;
  });
  if (songs.size() < 10)
    throw InputError("there are under 10 distinct vectors to fit topics on", "Add songs, or raise --per-genre.");
  return songs;
}

void fit_graph(TopicModel& model, const Neighbors& neighbors, const FitOptions& options, const Context& context) {
  const std::size_t songs = neighbors.queries();
  const double suited = std::clamp(std::sqrt(static_cast<double>(songs)) / 20, 1.0, 3.5);
  const Consensus found = consensus_partition(union_graph(neighbors.index, neighbors.similarity),
                                              options.resolution > 0 ? options.resolution : suited, context);
  model.agreement = found.agreement;
  model.topic = found.community;

  const auto sizes = group_sizes(model.topic);
  const std::size_t smallest =
      std::min(sizes.front(), options.min_size > 0 ? static_cast<std::size_t>(options.min_size)
                                                   : std::clamp<std::size_t>(10, songs / 500, songs / 10));
  if (sizes.back() >= smallest) return;
  for (std::int32_t& topic : model.topic) topic = sizes[topic] < smallest ? -1 : topic;
  const Labels nearest = nearest_centres(model.vectors, centroids(model.vectors, model.topic));
  for (std::size_t i = 0; i < songs; ++i) model.topic[i] = model.topic[i] < 0 ? nearest[i] : model.topic[i];
  model.topic = numbered_by_size(model.topic);
}

}  // namespace

TopicModel fit_model(const Corpus& corpus, const SongSpace& space, const FitOptions& options, const Context& context) {
  TopicModel model{.origin = space.origin,
                   .vectors = rows_at(space.vectors, fitted_songs(corpus, space.vectors, options, context))};
  const bool is_graph = options.method == "graph";
  // In a small corpus, so many neighbours would reach across every topic.
  const std::size_t count =
      is_graph ? std::min<std::size_t>(options.neighbors, model.vectors.rows() / 5) : options.neighbors;
  const Neighbors neighbors = song_neighbors(model.vectors, count, options.exact_neighbors, context);
  model.neighbors = neighbors.index;
  model.recall = neighbors.recall.value_or(NAN);
  model.map = umap(model.vectors, neighbors, map_layout(options), context);
  if (is_graph) {
    fit_graph(model, neighbors, options, context);
  } else {
    model.reduced = umap(model.vectors, neighbors, density_layout(options), context);
    Clustering clusters = hdbscan(model.reduced, density_clusters(options));
    model.topic = std::move(clusters.label);
    model.reach = std::move(clusters.reach);
  }
  return model;
}

}  // namespace vl::topics
