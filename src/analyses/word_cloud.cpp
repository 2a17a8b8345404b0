#include <algorithm>
#include <cmath>

#include "analyses/plot_parts.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

// In pixels, for the narrowest column of the report.
constexpr double kWidth = 440;
constexpr double kHeight = 300;

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] bool overlaps(const Box& other) const {
    return 2 * std::abs(x - other.x) < width + other.width && 2 * std::abs(y - other.y) < height + other.height;
  }
};

/// Moves the box along a spiral to the first free place, if there is one.
bool settle(Box& box, std::span<const Box> placed) {
  for (int step = 0; step < 6000; ++step) {
    const double angle = 0.1 * step;
    box.x = 0.5 * angle * std::cos(angle);
    box.y = 0.5 * angle * std::sin(angle) * kHeight / kWidth;
    const bool is_inside = 2 * std::abs(box.x) + box.width < kWidth && 2 * std::abs(box.y) + box.height < kHeight;
    if (is_inside && std::ranges::none_of(placed, [&](const Box& other) { return box.overlaps(other); })) return true;
  }
  return false;
}

}  // namespace

std::string word_cloud(std::vector<std::pair<std::string, double>> words) {
  using namespace plotly;
  std::ranges::stable_sort(words, std::greater(), &std::pair<std::string, double>::second);
  std::vector<Box> placed;
  json notes = json::array();
  for (const auto& [word, weight] : words) {
    const double size = std::round(10 + 26 * std::sqrt(weight / (words.front().second + 1e-9)));
    Box box{.width = 6, .height = 1.2 * size};
    for (std::size_t at = 0; at < word.size();)
      box.width += 0.61 * size * static_cast<double>(display_width(next_character(word, at)));
    if (!settle(box, placed)) continue;
    notes.push_back({{"text", escaped(word)},
                     {"showarrow", false},
                     {"xref", "paper"},
                     {"yref", "paper"},
                     {"x", 0.5},
                     {"y", 0.5},
                     {"xshift", std::round(box.x)},
                     {"yshift", std::round(box.y)},
                     {"font", {{"size", size}, {"family", "monospace"}, {"color", colour(placed.size() % 6)}}}});
    placed.push_back(box);
  }
  return plot(json::array(), {{"xaxis", {{"visible", false}}},
                              {"yaxis", {{"visible", false}}},
                              {"annotations", notes},
                              {"height", kHeight + 40}});
}

}  // namespace vl
