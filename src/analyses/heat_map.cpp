#include "analyses/heat_map.hpp"

#include <algorithm>
#include <cmath>

#include "analyses/plot_parts.hpp"

namespace vl {
namespace {

using namespace plotly;

/// Two digits a value, which is a third of the room that numbers take.
json packed(const SongPairs& pairs) {
  constexpr int kLevels = 99;
  const auto [low, high] =
      pairs.values.empty() ? std::ranges::minmax_result<float>() : std::ranges::minmax(pairs.values);
  const float step = std::max(1e-9F, (high - low) / kLevels);
  std::string digits;
  for (const float value : pairs.values) {
    const long level = std::lround((value - low) / step);
    digits += {static_cast<char>('0' + level / 10), static_cast<char>('0' + level % 10)};
  }
  json songs = json::array();
  for (const Song* song : pairs.songs)
    songs.push_back(json::array({song->title.empty() ? song->id : song->title, song->artist, song->id}));
  return {{"table", pairs.table}, {"title", pairs.title}, {"songs", songs},  {"group", pairs.group},
          {"low", low},           {"step", step},         {"digits", digits}};
}

}  // namespace

std::string heat_map(std::span<const std::string> names, const Grid<double>& values, bool about_zero,
                     const SongPairs* behind) {
  constexpr std::size_t kMostWithNumbers = 6;
  json trace{{"type", "heatmap"},    {"x", escaped(names)},
             {"y", escaped(names)},  {"colorbar", {{"thickness", 12}, {"outlinewidth", 0}}},
             {"hoverongaps", false}, {"hovertemplate", "%{y} and %{x}: %{z:.3~r}<extra></extra>"}};
  std::vector<double> sizes;
  for (std::size_t row = 0; row < values.rows(); ++row) {
    json& cells = trace["z"][row];
    for (const double value : values.row(row)) {
      cells.push_back(std::round(value * 1e5) / 1e5);
      if (!std::isnan(value)) sizes.push_back(std::abs(value));
    }
  }
  const auto scale = [](const char* low, const char* middle, const char* high) {
    return json::array({json::array({0, low}), json::array({0.5, middle}), json::array({1, high})});
  };
  trace["colorscale"] = about_zero ? scale("#2b6cb0", "#f5f4ef", "#c0392b") : scale("#fdf6e3", "#ee9a4d", "#7a1630");
  // A few extreme cells would pale all the others.
  if (const double reach = quantile(sizes, 0.99); about_zero && reach > 0)
    trace.update({{"zmin", -reach}, {"zmax", reach}});
  if (names.size() <= kMostWithNumbers) trace["texttemplate"] = "%{z:.2f}";
  const json axis{{"type", "category"}, {"automargin", true}, {"showgrid", false}, {"nticks", 12}};
  json layout{{"xaxis", axis}, {"yaxis", axis}, {"height", 440}};
  if (behind != nullptr) layout["meta"] = {{"kind", "cells"}, {"names", names}, {"pairs", packed(*behind)}};
  return plot(json::array({trace}), layout);
}

}  // namespace vl
