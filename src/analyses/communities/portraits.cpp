#include <fmt/format.h>

#include "analyses/communities/network.hpp"
#include "analyses/labels.hpp"
#include "analyses/phrases.hpp"
#include "analyses/plots.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "text/keyness.hpp"
#include "text/script.hpp"

namespace vl::communities {
namespace {

Table portraits(Network& network) {
  const Corpus& corpus = *network.corpus;
  const Labels authors = authors_of(corpus);
  const auto words =
      key_words(label_words(corpus.all(&Song::lyrics), corpus.all(&Song::language)), network.community(), authors, 10);
  const auto typical = typical_songs(network.space.vectors, network.community(), authors, 3);
  const Grouping genres = group_values(corpus.all(&Song::genre));
  const Grouping scripts =
      group_values(parallel_map(corpus.size(), [&](std::size_t i) { return main_script(corpus[i].lyrics).name; }, 256));
  const auto members = members_of(network.community());
  Table table = info().table("communities.communities");
  for (std::size_t c = 0; c < members.size(); ++c) {
    network.labels.push_back(words[c].empty() ? song_name(corpus[typical[c].front()]) : label_of(words[c]));
    const Commonest script = commonest(scripts, members[c]);
    const Commonest genre = commonest(genres, members[c]);
    table.add_row({c, network.labels[c], members[c].size(), network.trial().stability[c], word_list(words[c], 10),
                   song_list(corpus, typical[c]), script.name, script.share, genre.name, genre.share});
  }
  return table;
}

Table resolutions(const Network& network) {
  Table table = info().table("communities.resolutions");
  for (const Trial& trial : network.trials) {
    table.add_row({trial.partition.resolution, trial.stability.size(), trial.partition.modularity, trial.agreement,
                   &trial == &network.trial()});
  }
  return table;
}

void add_findings(const Network& network, const Options& options, Result& result) {
  const auto sizes = group_sizes(network.community());
  std::vector<std::string> largest;
  for (std::size_t c = 0; c < std::min<std::size_t>(3, sizes.size()); ++c) {
    largest.push_back(fmt::format("“{}” ({})", network.labels[c], counted(sizes[c], "song")));
  }
  result.findings.push_back(
      fmt::format("The {} fall into {} of {} to {} songs. By their key words, the largest are {}.",
                  counted(network.corpus->size(), "song"), counted(sizes.size(), "community", "communities"),
                  with_commas(sizes.back()), with_commas(sizes.front()), in_prose(largest)));
  const double agreement = network.trial().agreement;
  const char* verdict = agreement >= 0.6 ? "Their cores are stable, but their borders are not sharp"
                                         : "They are loose, and no more than one way to cut a continuum";
  if (agreement >= 0.85) verdict = "They are stable";
  result.findings.push_back(
      fmt::format("{}: {} runs with different seeds agree at {:.2f}, where 1 is identical and 0 is chance.", verdict,
                  options.seeds, agreement));
}

std::string choice_of_resolution(const Network& network, const Options& options) {
  if (options.resolution > 0) return "as given";
  if (options.count > 0) return fmt::format("searched for to give {} communities", options.count);
  return fmt::format(
      "the one of {} tried at which {} seeds agreed best, among those that gave a readable number of communities",
      network.trials.size(), options.seeds);
}

void add_methods(const Network& network, const Options& options, const Embedder& encoder, Result& result) {
  result.methods.push_back(
      fmt::format(
          "{} Each song was linked to its {} nearest by cosine similarity, and a link in either direction was kept ({} "
          "links). Communities "
          "were found by the {} algorithm, weighted by similarity, at resolution {:.3g}, {}. Their modularity is "
          "{:.3f}. "
          "Agreement across seeds "
          "is adjusted mutual information.",
          describe_song_vectors(options.vectors, encoder), options.neighbors, with_commas(network.graph.edges().size()),
          options.method == "leiden" ? "Leiden" : "Louvain", network.trial().partition.resolution,
          choice_of_resolution(network, options), network.trial().partition.modularity) +
      describe_recall(network.recall));
  result.methods.emplace_back(
      "Key words are ranked by the log-likelihood ratio of the songs that hold them against the whole corpus, without "
      "stop words and "
      "vocables; words of at least three artists come first. The map is a two-dimensional UMAP of the song vectors (15 "
      "neighbours, "
      "minimum distance 0.1, 7 negative samples, cosine), and nothing was measured on it.");
}

}  // namespace

void describe_communities(Network& network, const Options& options, const AnalysisInput& input, Result& result) {
  const Corpus& corpus = *network.corpus;
  result.tables["communities.communities"] = portraits(network);
  result.tables["communities.resolutions"] = resolutions(network);
  add_findings(network, options, result);
  add_methods(network, options, input.vectors->encoder(), result);
  result.figures.push_back(
      {"map", "Map of the songs",
       "Songs that mean alike lie close together; longer distances and the axes mean nothing. Colours are the "
       "communities, which did not shape the map." +
           map_sample_note(corpus),
       song_map(corpus, network.map, network.community(), network.labels)});
  if (options.guided_map) {
    result.figures.push_back(
        {"guided_map", "Map guided by the communities",
         "This map was told the communities and pulls them apart, so its gaps are no evidence for them." +
             map_sample_note(corpus),
         song_map(corpus, network.guided_map, network.community(), network.labels)});
  }
}

}  // namespace vl::communities
