#pragma once

#include <string>
#include <vector>

#include "analyses/analysis.hpp"
#include "analyses/neighbor_search.hpp"
#include "analyses/song_vectors.hpp"

namespace vl::topics {

/// What decides the topics. While these stay the same, a study keeps the topics that it has.
struct FitOptions {
  SongVectorOptions vectors;
  std::string own_vectors;
  std::string method = "graph";
  int neighbors = 15;
  int exact_neighbors = 20000;
  int min_size = 0;
  double resolution = 0;
  int per_genre = 0;
};

struct Options {
  FitOptions fit;
  bool refit = false;
  std::vector<std::string> merge;
  int reduce = 0;
  std::vector<std::string> rename;
  std::string words = "keyness";
  int period = 10;
  std::string stanzas = "auto";
};

void describe(Fields& fields, FitOptions& options);
void describe(Fields& fields, Options& options);

[[nodiscard]] const AnalysisInfo& info();

}  // namespace vl::topics
