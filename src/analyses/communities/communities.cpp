#include "analyses/communities/communities.hpp"

#include <fmt/format.h>

#include "analyses/communities/network.hpp"
#include "core/error.hpp"
#include "umap/umap.hpp"

namespace vl::communities {
namespace {

void describe(Fields& fields, Options& options) {
  describe(fields, options.vectors, "lines");
  fields.add("neighbors", options.neighbors, "Links per song. More gives fewer, broader communities.")
      .at_least(2)
      .at_most(500)
      .published("20");
  describe_exact_neighbors(fields, options.exact_neighbors);
  fields.add("method", options.method, "How to find communities. Leiden's are always connected.")
      .one_of({"leiden", "louvain"})
      .published("louvain");
  fields
      .add("count", options.count,
           "Picks the resolution that gives this many communities. 0 picks by agreement across seeds.")
      .at_least(0)
      .published("18");
  fields
      .add("resolution", options.resolution,
           "Sets the resolution outright, in place of any count; higher gives more communities. 0 searches.")
      .at_least(0)
      .at_most(1000);
  fields.add("seeds", options.seeds, "Runs at each resolution, to measure agreement.").at_least(2).at_most(100);
  fields
      .add("exact_betweenness", options.exact_betweenness,
           "Betweenness is exact up to this many songs, and sampled above.")
      .at_least(0)
      .published("2000000000");
  fields.add("betweenness_sources", options.betweenness_sources, "The songs from which paths start, when sampled.")
      .at_least(256);
  fields
      .add("bridge_quantile", options.bridge_quantile,
           "A song is a bridge when its betweenness is above this quantile.")
      .at_least(0.5)
      .at_most(0.999);
  fields.add("quantiles", options.quantiles, "Further quantiles at which to compare bridges with other songs.")
      .at_least(0.5)
      .at_most(0.999);
  fields.add("controls", options.controls, "Compares bridges at equal length, and resamples artists rather than songs.")
      .published("false");
  fields.add("words", options.words, "The words counted for entropy: Unicode words, or the paper's pattern [\\w']+.")
      .one_of({"unicode", "python"})
      .published("python");
  fields.add("draws", options.draws, "Resamples for each interval and test.").at_least(99).at_most(100000);
  fields
      .add("guided_map", options.guided_map,
           "Adds a map guided by the communities, which overstates how separate they are.")
      .published("true");
  fields.add("place_neighbors", options.place_neighbors, "Neighbours that vote on a new song's community in `place`.")
      .at_least(1)
      .at_most(500);
}

Table songs_table(const Network& network, const Options& options) {
  Table table = info().table("communities.songs");
  const std::vector<bool> bridge = network.bridges(options.bridge_quantile);
  const auto& errors = network.betweenness.errors;
  for (std::size_t i = 0; i < network.corpus->size(); ++i) {
    const Song& song = (*network.corpus)[i];
    const LyricMetrics& metrics = network.metrics[i];
    const auto guided = [&](std::size_t axis) {
      return options.guided_map ? Cell(network.guided_map(i, axis)) : Cell();
    };
    table.add_row({song.id, song.title, song.artist, network.community()[i], network.betweenness.values[i],
                   errors.empty() ? Cell() : errors[i], network.boundaries[i].communities,
                   network.boundaries[i].participation, bridge[i], metrics.entropy, metrics.repeat_ratio,
                   metrics.chorus_score, metrics.words, network.map(i, 0), network.map(i, 1), guided(0), guided(1)});
  }
  return table;
}

Table edges_table(const Network& network) {
  Table table = info().table("communities.edges");
  for (const Edge& edge : network.graph.edges()) {
    table.add_row({(*network.corpus)[edge.source].id, (*network.corpus)[edge.target].id, edge.weight});
  }
  return table;
}

class Communities final : public Analysis {
 public:
  [[nodiscard]] const AnalysisInfo& info() const override { return communities::info(); }

  [[nodiscard]] Fields fields() override {
    Fields all;
    describe(all, options_);
    return all;
  }

  [[nodiscard]] std::string default_model(const Corpus& corpus, bool as_published) const override {
    return as_published ? kMultilingualModel : model_suiting(corpus);
  }

  void check(const Corpus& corpus) const override {
    constexpr int kFewestSongs = 10;
    require_songs(corpus, std::max(kFewestSongs, 2 * options_.neighbors), "communities",
                  fmt::format("Add songs, or lower --neighbors ({} now) to half their number; {} songs is the least.",
                              options_.neighbors, kFewestSongs));
    if (options_.resolution == 0 && options_.count > 0) {
      require_songs(corpus, 2 * static_cast<std::size_t>(options_.count), fmt::format("{} communities", options_.count),
                    "Add songs, or lower --count.");
    }
  }

  void embed(const Corpus& corpus, VectorCache& cache, const Context& /*context*/) const override {
    (void)corpus_vectors(corpus, options_.vectors, cache);
  }

  [[nodiscard]] Result run(const AnalysisInput& input) const override {
    Network network = build_network(input, options_);
    Result result;
    describe_communities(network, options_, input, result);
    describe_confounds(network, input.context, result);
    describe_bridges(network, options_, input.context, result);
    describe_artists(network, options_, input.context, result);
    result.tables["communities.songs"] = songs_table(network, options_);
    result.tables["communities.edges"] = edges_table(network);
    result.arrays["vectors"] = std::move(network.space.vectors);
    result.arrays["origin"] = std::move(network.space.origin);
    result.arrays["map"] = std::move(network.map);
    return result;
  }

  [[nodiscard]] bool can_place() const override { return true; }

  [[nodiscard]] Table place(const SavedResult& saved, std::span<const std::string_view> lyrics, VectorCache& cache,
                            const Context& context) const override {
    Matrix vectors = song_vectors(lyrics, options_.vectors, cache);
    subtract_row(vectors, saved.array("origin").values());
    const Table songs = saved.table("communities.songs");
    const Table communities = saved.table("communities.communities");
    const Column& column = songs["community"];
    Labels community;
    for (std::size_t i = 0; i < column.size(); ++i) community.push_back(static_cast<std::int32_t>(column[i].integer()));

    const UmapOptions map_options;
    const std::size_t voters = std::min<std::size_t>(options_.place_neighbors, songs.rows());
    const Neighbors neighbors = ExactIndex(saved.array("vectors"))
                                    .search(vectors, std::min(std::max(voters, map_options.neighbors), songs.rows()));
    const Matrix places = umap_transform(saved.array("map"), neighbors, map_options, context);
    Table table({{"community", Type::integer},
                 {"community_label"},
                 {"confidence", Type::real},
                 {"boundary_score", Type::integer},
                 {"x", Type::real},
                 {"y", Type::real},
                 {"nearest_song"}});
    for (std::size_t i = 0; i < lyrics.size(); ++i) {
      const Boundary vote = boundary_of(neighbors.index.row(i).first(voters), community);
      table.add_row({vote.commonest, communities["label"][vote.commonest], vote.share, vote.communities, places(i, 0),
                     places(i, 1), songs["id"][neighbors.index(i, 0)]});
    }
    return table;
  }

 private:
  Options options_;
};

}  // namespace
}  // namespace vl::communities

std::unique_ptr<vl::Analysis> vl::make_communities() { return std::make_unique<communities::Communities>(); }
