#pragma once

#include <optional>
#include <string_view>

#include "text/words.hpp"

namespace vl {

struct LyricMetrics {
  std::size_t words = 0;
  std::size_t lines = 0;
  /// Of the song's words, in nats.
  double entropy = 0;
  /// The share of lines whose text occurs more than once. A text of one line has no line structure, and so none.
  std::optional<double> repeat_ratio;
  /// The commonest line's share of all lines.
  std::optional<double> chorus_score;
  /// The mean share of distinct words in each window of kDiversityWindow words, which length does not sway.
  std::optional<double> diversity;
};

inline constexpr std::size_t kDiversityWindow = 50;

[[nodiscard]] LyricMetrics measure_lyrics(std::string_view text, WordRule rule);

}  // namespace vl
