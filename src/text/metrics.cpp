#include "text/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "text/lyrics.hpp"
#include "text/word_index.hpp"

namespace vl {
namespace {

struct Tally {
  std::vector<std::int32_t> ids;
  std::vector<double> counts;
};

template <class Range>
Tally tally(const Range& items) {
  WordIndex index;
  Tally result;
  for (const std::string_view item : items) {
    result.ids.push_back(index.add(item));
    result.counts.resize(index.size());
    ++result.counts[result.ids.back()];
  }
  return result;
}

std::optional<double> moving_diversity(const Tally& words) {
  if (words.ids.size() < kDiversityWindow) return std::nullopt;
  std::vector<int> in_window(words.counts.size());
  double distinct = 0;
  double total = 0;
  for (std::size_t i = 0; i < words.ids.size(); ++i) {
    if (in_window[words.ids[i]]++ == 0) ++distinct;
    if (i >= kDiversityWindow && --in_window[words.ids[i - kDiversityWindow]] == 0) --distinct;
    if (i + 1 >= kDiversityWindow) total += distinct;
  }
  return total / static_cast<double>(kDiversityWindow * (words.ids.size() - kDiversityWindow + 1));
}

}  // namespace

LyricMetrics measure_lyrics(std::string_view text, WordRule rule) {
  const Tally words = tally(Words(text, rule));
  const Tally lines = tally(lines_of(text));
  LyricMetrics metrics{.words = words.ids.size(), .lines = lines.ids.size(), .diversity = moving_diversity(words)};
  for (const double count : words.counts) {
    const double share = count / static_cast<double>(metrics.words);
    metrics.entropy -= share * std::log(share);
  }
  if (metrics.lines > 1) {
    const auto total = static_cast<double>(metrics.lines);
    metrics.repeat_ratio = 1 - static_cast<double>(std::ranges::count(lines.counts, 1.0)) / total;
    metrics.chorus_score = std::ranges::max(lines.counts) / total;
  }
  return metrics;
}

}  // namespace vl
