#pragma once

#include <cstdint>
#include <vector>

#include "core/matrix.hpp"

namespace vl {

inline constexpr int kWidestWindow = 50;

/// Rows are padded with zeros to whole cache lines.
struct Network {
  Network(std::size_t words, std::size_t size)
      : dimensions(size), inputs(words, round_up(size, 16)), outputs(words, round_up(size, 16)) {}

  std::size_t dimensions;
  Matrix inputs;
  Matrix outputs;
};

/// One text with its random choices made, so that rows can be fetched before they are needed.
struct Passage {
  std::vector<std::int32_t> words;
  /// For each word, how many on each side are its context.
  std::vector<std::size_t> reaches;
  /// For each word, `predictions` rows: its own, then its negatives.
  std::vector<std::int32_t> predicted;
  std::size_t predictions = 0;
};

/// One step of gradient descent for each word. In skip-gram a word's contexts share its negatives, which turns the
/// step into small matrix products that stay in registers.
void learn(Network& network, const Passage& passage, float rate, bool cbow);

}  // namespace vl
