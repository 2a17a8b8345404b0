#include "analyses/plot_parts.hpp"

#include <array>

#include "core/strings.hpp"

namespace vl::plotly {
namespace {

/// Neighbouring colours differ in lightness as well as hue.
constexpr std::array kColours{"#2b6cb0", "#e07b28", "#2f9460", "#c53d4f", "#8459b5", "#8a5a3c", "#e377b5",
                              "#a3a323", "#1fa9bd", "#3d4451", "#8fb8e6", "#f2b134", "#8ccf7e", "#f59a93",
                              "#5a2d82", "#0b5d4e", "#9c1458", "#c2a383", "#15306b", "#b9a6e0"};

}  // namespace

const char* colour(std::size_t index) { return kColours.at(index % kColours.size()); }

std::string escaped(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

json escaped(std::span<const std::string> texts) {
  json all = json::array();
  for (const std::string& text : texts) all.push_back(escaped(text));
  return all;
}

json axis_titled(const std::string& title) {
  return {{"title", {{"text", escaped(title)}, {"standoff", 10}}},
          {"automargin", true},
          {"gridcolor", "#e9e9e6"},
          {"zeroline", false}};
}

json category_axis(std::span<const std::string> categories) {
  return {{"tickmode", "array"},
          {"tickvals", indices(categories.size())},
          {"ticktext", escaped(categories)},
          {"automargin", true},
          {"showgrid", false},
          {"zeroline", false},
          {"range", {static_cast<double>(categories.size()) - 0.4, -0.6}},
          {"ticklabelstandoff", 6}};
}

std::string plot(const json& data, const json& changes) {
  json layout{{"font", {{"family", "system-ui, sans-serif"}, {"size", 13}, {"color", "#22252a"}}},
              {"margin", {{"l", 20}, {"r", 15}, {"t", 15}, {"b", 20}}},
              {"height", 300},
              {"showlegend", data.size() > 1},
              {"paper_bgcolor", "#fff"},
              {"plot_bgcolor", "#fff"}};
  layout.merge_patch(changes);
  return json{{"data", data}, {"layout", layout}}.dump();
}

json legend_above() {
  return {{"orientation", "h"}, {"x", 0}, {"y", 1}, {"yanchor", "bottom"}, {"traceorder", "normal"}};
}

json links_of(std::span<const Link> links) {
  json all = json::array();
  for (const Link& link : links) all.push_back({{"table", link.table}, {"keys", link.keys}});
  return all;
}

}  // namespace vl::plotly
