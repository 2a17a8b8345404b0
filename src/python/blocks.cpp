#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bridge.hpp"
#include "core/error.hpp"
#include "graph/betweenness.hpp"
#include "graph/partition.hpp"
#include "hdbscan/hdbscan.hpp"
#include "umap/umap.hpp"
#include "word2vec/weat.hpp"
#include "word2vec/word2vec.hpp"

// blocks.py checks the arguments.
namespace vl::python {
namespace {

using Vectors = Input<float, 2>;

Neighbors nearest(const Matrix& vectors, std::size_t count, bool approximate, const Context& context) {
  return (approximate ? approximate_neighbors : find_neighbors)(vectors, count, context);
}

Graph graph_of(const Input<std::int32_t, 2>& ends, const Input<float, 1>& weights, std::size_t nodes) {
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < ends.shape(0); ++i) edges.push_back({ends(i, 0), ends(i, 1), weights(i)});
  return {nodes, edges, [](float a, float b) { return std::max(a, b); }};
}

nb::tuple word2vec(const nb::list& texts, const Settings& settings, std::uint64_t seed) {
  Word2vecOptions options;
  fields_of(options).apply(settings);
  WordCorpus corpus;
  Words words;
  for (const nb::handle text : texts) {
    std::vector<std::int32_t>& ids = corpus.texts.emplace_back();
    if (nb::isinstance<nb::str>(text)) {
      words.assign(nb::cast<std::string>(text));
      for (const std::string_view word : words) ids.push_back(corpus.words.add(word));
    } else {
      for (const nb::handle word : text) ids.push_back(corpus.words.add(nb::str(word).c_str()));
    }
  }
  WordVectors model;
  run_released([&](const Context&) {
    model = train_word2vec(corpus, indices(corpus.texts.size()), options, Random(seed, "word2vec"));
  });
  if (model.words.size() == 0)
    throw InputError("no word occurs often enough to get a vector", "Give more text, or lower min_count.");
  std::vector<std::string> vocabulary;
  for (std::size_t i = 0; i < model.words.size(); ++i) vocabulary.emplace_back(model.words[i]);
  return nb::make_tuple(vocabulary, array_of(std::move(model.vectors)), array_of(std::move(model.counts)),
                        array_of(std::move(model.outputs)));
}

/// The vectors are the targets', then the first attribute set's, then the second's.
nb::tuple sc_weat(const Vectors& array, std::size_t targets, std::size_t first, std::size_t draws, std::uint64_t seed) {
  const Matrix vectors = grid_of(array);
  const std::vector<std::int32_t> all = indices(vectors.rows());
  const Rows rows = all;
  const Attributes attributes(vectors, rows.subspan(targets, first), rows.subspan(targets + first));
  std::vector<double> associations = attributes.associations(rows.first(targets));
  const Effect effect = effect_of(associations);
  return nb::make_tuple(effect.score, effect.size,
                        attributes.permutation_p(rows.first(targets), {}, draws, Random(seed, "sc_weat")),
                        array_of(std::move(associations)));
}

}  // namespace

void add_blocks(nb::module_& module) {
  module.def("neighbors", [](const Vectors& vectors, std::size_t count, bool approximate, std::uint64_t seed) {
    Neighbors found;
    run_released([&](const Context& context) { found = nearest(grid_of(vectors), count, approximate, context); }, 0,
                 seed);
    return nb::make_tuple(array_of(std::move(found.index)), array_of(std::move(found.similarity)));
  });
  module.def("umap", [](const Vectors& array, std::size_t dimensions, std::size_t neighbors, double min_distance,
                        std::size_t epochs, bool approximate, std::uint64_t seed) {
    Matrix layout;
    run_released(
        [&](const Context& context) {
          const Matrix vectors = grid_of(array);
          layout = umap(vectors, nearest(vectors, neighbors - 1, approximate, context),
                        {neighbors, dimensions, min_distance, epochs, dimensions == 2 ? 7U : 5U}, context);
        },
        0, seed);
    return array_of(std::move(layout));
  });
  module.def("hdbscan", [](const Vectors& points, std::size_t min_cluster_size, std::size_t min_samples, bool leaves) {
    Labels labels;
    run_released(
        [&](const Context&) { labels = hdbscan(grid_of(points), {min_cluster_size, min_samples, leaves}).label; });
    return array_of(std::move(labels));
  });
  module.def("louvain", [](const Input<std::int32_t, 2>& ends, const Input<float, 1>& weights, std::size_t nodes,
                           double resolution, bool leiden, std::uint64_t seed) {
    Labels labels;
    run_released([&](const Context&) {
      labels =
          partition_graph(graph_of(ends, weights, nodes), leiden ? Method::leiden : Method::louvain, resolution, seed)
              .community;
    });
    return array_of(std::move(labels));
  });
  module.def("betweenness", [](const Input<std::int32_t, 2>& ends, const Input<float, 1>& weights, std::size_t nodes,
                               std::size_t sources, std::uint64_t seed) {
    std::vector<double> values;
    run_released(
        [&](const Context& context) { values = betweenness(graph_of(ends, weights, nodes), sources, context).values; },
        0, seed);
    return array_of(std::move(values));
  });
  module.def("word2vec", word2vec);
  module.def("sc_weat", sc_weat);
}

}  // namespace vl::python
