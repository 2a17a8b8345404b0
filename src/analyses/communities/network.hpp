#pragma once

#include <string>
#include <vector>

#include "analyses/analysis.hpp"
#include "analyses/neighbor_search.hpp"
#include "analyses/song_vectors.hpp"
#include "graph/betweenness.hpp"
#include "graph/resolution.hpp"
#include "text/metrics.hpp"

namespace vl::communities {

struct Options {
  SongVectorOptions vectors;
  int neighbors = 15;
  int exact_neighbors = 20000;
  std::string method = "leiden";
  int count = 0;
  double resolution = 0;
  int seeds = 4;
  int exact_betweenness = 20000;
  int betweenness_sources = 4096;
  double bridge_quantile = 0.95;
  std::vector<double> quantiles{0.9, 0.95, 0.98};
  bool controls = true;
  std::string words = "unicode";
  int draws = 1999;
  bool guided_map = false;
  int place_neighbors = 15;
};

[[nodiscard]] const AnalysisInfo& info();

/// The songs' graph, and all that is measured on it. Lists are by song.
struct Network {
  const Corpus* corpus = nullptr;
  SongSpace space;
  Graph graph;
  /// Of the neighbour search; NaN when it was exact.
  double recall = 0;
  /// Every resolution tried, and the place of the one chosen.
  std::vector<Trial> trials;
  std::size_t chosen = 0;
  Betweenness betweenness;
  std::vector<Boundary> boundaries;
  std::vector<LyricMetrics> metrics;
  Matrix map;
  /// Empty unless it was asked for.
  Matrix guided_map;
  /// By community.
  std::vector<std::string> labels;

  [[nodiscard]] const Trial& trial() const { return trials[chosen]; }
  [[nodiscard]] const Labels& community() const { return trial().partition.community; }
  [[nodiscard]] std::size_t count() const { return trial().stability.size(); }
  /// Whether each song's betweenness is above this quantile.
  [[nodiscard]] std::vector<bool> bridges(double level) const;
};

[[nodiscard]] Network build_network(const AnalysisInput& input, const Options& options);

// Each of these adds its tables, findings, figures and methods to the result.
void describe_communities(Network& network, const Options& options, const AnalysisInput& input, Result& result);
void describe_confounds(const Network& network, const Context& context, Result& result);
void describe_bridges(const Network& network, const Options& options, const Context& context, Result& result);
void describe_artists(const Network& network, const Options& options, const Context& context, Result& result);

}  // namespace vl::communities
