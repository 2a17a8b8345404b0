// Times one building block on an array, for the scripts beside it.
// Usage: stages STAGE IN.npy OUT.npy NUMBER. Prints the best of three times, in seconds.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <functional>

#include "core/npy.hpp"
#include "graph/betweenness.hpp"
#include "hdbscan/hdbscan.hpp"
#include "umap/umap.hpp"

namespace vl {
namespace {

template <class Values>
Matrix as_matrix(const Values& values, std::size_t columns) {
  Matrix matrix(values.size() / columns, columns);
  std::ranges::transform(values, matrix.data(), [](auto value) { return static_cast<float>(value); });
  return matrix;
}

std::function<Matrix()> prepare(const std::string& stage, const Matrix& input, std::size_t number) {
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
