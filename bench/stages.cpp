// Times one building block on an array, for the scripts beside it.
// Usage: stages STAGE IN.npy OUT.npy NUMBER. Prints the best of three times, in seconds.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <unordered_map>

#include "core/digest.hpp"
#include "core/groups.hpp"
#include "core/npy.hpp"
#include "graph/betweenness.hpp"
#include "hdbscan/hdbscan.hpp"
#include "pairs/group_matrices.hpp"
#include "umap/umap.hpp"

namespace vl {
namespace {

template <class Values>
Matrix as_matrix(const Values& values, std::size_t columns) {
  Matrix matrix(values.size() / columns, columns);
  std::ranges::transform(values, matrix.data(), [](auto value) { return static_cast<float>(value); });
  return matrix;
}

/// Drift's matrices of one measure. A row has a song's number, its group, and one of its vectors or words.
std::function<Matrix()> prepare_matrices(const Matrix& input, bool with_repeats) {
  NestedVectors vectors{.dimensions = input.columns() - 2};
  std::vector<std::vector<std::int32_t>> words(1);
  Labels groups;
  // As in a study's cache, equal texts share one vector.
  std::unordered_map<std::string_view, const float*> known;
  for (std::size_t i = 0; i < input.rows(); ++i) {
    vectors.vectors.push_back(known.emplace(bytes_of(input.row(i).subspan(2)), &input(i, 2)).first->second);
    vectors.end_text();
    words.back().push_back(static_cast<std::int32_t>(input(i, 2)));
    if (i + 1 < input.rows() && input(i + 1, 0) == input(i, 0)) continue;
    vectors.end_song();
    words.emplace_back();
    groups.push_back(static_cast<std::int32_t>(input(i, 1)));
  }
  return [=] {
    const auto similarity =
        vectors.dimensions > 1 ? make_vector_similarity(vectors) : make_overlap(words, with_repeats);
    return as_matrix(group_matrices(*similarity, members_of(groups), {}, {}).mean.values(), 1);
  };
}

std::function<Matrix()> prepare(const std::string& stage, const Matrix& input, std::size_t number) {
  if (stage == "matrices") return prepare_matrices(input, number != 0);
  if (stage == "neighbors")
    return [&input, number] { return as_matrix(find_neighbors(input, number, {}).index.values(), number); };
  if (stage == "approximate")
    return [&input, number] { return as_matrix(approximate_neighbors(input, number, {}).index.values(), number); };
  if (stage == "hdbscan") return [&input, number] { return as_matrix(hdbscan(input, {number, number}).label, 1); };
  if (stage == "umap") {
    const UmapOptions options{
        .dimensions = number, .min_distance = number == 2 ? 0.1 : 0, .negatives = number == 2 ? 7U : 5U};
    return [&input, options] { return umap(input, find_neighbors(input, options.neighbors - 1, {}), options, {}); };
  }
  if (stage != "betweenness") throw std::invalid_argument("there is no stage " + stage);
  std::vector<Edge> edges;
  edges.reserve(input.rows());
  for (std::size_t i = 0; i < input.rows(); ++i)
    edges.push_back({static_cast<int>(input(i, 0)), static_cast<int>(input(i, 1)), 1});
  return [graph = Graph(number, edges, std::plus<float>())] {
    return as_matrix(betweenness(graph, graph.nodes(), {}).values, 1);
  };
}

}  // namespace
}  // namespace vl

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const vl::Matrix input = vl::read_npy(words.at(1));
  const auto run = vl::prepare(words.at(0), input, std::stoul(words.at(3)));
  std::chrono::duration<double> best(1e9);
  for (int repeat = 0; repeat < 3; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    const vl::Matrix output = run();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    vl::write_npy(words.at(2), output);
  }
  fmt::println("{}", best.count());
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
