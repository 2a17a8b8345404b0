// Prints each line's nearest other line by meaning. Usage: nearest MODEL LINE LINE...

#include <fmt/format.h>

#include "core/error.hpp"
#include "encoder/encoder.hpp"
#include "neighbors/neighbors.hpp"

int main(int argc, char** argv) try {
  if (argc < 4) throw vl::InputError("too few arguments", "Give a model and two lines or more.");
  const std::vector<std::string_view> lines(argv + 2, argv + argc);
  const vl::Context context;
  const vl::Encoder encoder({.model = argv[1]}, context);
  const vl::Neighbors near = vl::find_neighbors(encoder.encode(lines, nullptr), 1, context);
  for (std::size_t i = 0; i < lines.size(); ++i)
    fmt::println("{} -> {} ({:.2f})", lines[i], lines[near.index(i, 0)], near.similarity(i, 0));
} catch (const vl::Error& error) {
  fmt::println(stderr, "{}. {}", error.what(), error.remedy());
  return 1;
}
