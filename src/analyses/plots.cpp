#include "analyses/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analyses/plot_parts.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

using namespace plotly;

constexpr std::size_t kMostLabels = 60;
constexpr const char* kGrey = "#c4c7cc";

std::size_t height_for(std::size_t rows, std::size_t each) { return std::max<std::size_t>(300, 90 + rows * each); }

std::vector<double> known(std::span<const double> values) {
  std::vector<double> kept(values.begin(), values.end());
  std::erase_if(kept, [](double value) { return std::isnan(value); });
  return kept;
}

double rounded(double value) { return std::round(value * 1000) / 1000; }

/// The point with most others near it. A median can fall between a group's parts.
std::size_t densest(std::span<const double> x, std::span<const double> y) {
  const std::size_t stride = 1 + x.size() / 200;
  std::pair<double, std::size_t> best;
  for (std::size_t i = 0; i < x.size(); i += stride) {
    double density = 0;
    for (std::size_t j = 0; j < x.size(); j += stride)
      density += 1 / (0.5 + std::pow(x[i] - x[j], 2) + std::pow(y[i] - y[j], 2));
    best = std::max(best, {density, i});
  }
  return best.second;
}

}  // namespace

std::string histogram(std::span<const double> values, const std::string& axis) {
  constexpr double kBins = 40;
  const std::vector<double> kept = known(values);
  std::vector<double> centres;
  std::vector<int> counts;
  if (!kept.empty()) {
    // The last bar takes the few extreme values, which would otherwise flatten the rest.
    const double low = std::ranges::min(kept);
    const double high = quantile(kept, kept.size() < 200 ? 1 : 0.995);
    const bool whole = std::ranges::all_of(kept, [](double value) { return value == std::floor(value); });
    const double bins = std::min(kBins, 5 + std::floor(std::sqrt(static_cast<double>(kept.size()))));
    const double width = whole ? std::ceil((high - low + 1) / bins) : std::max(1e-9, (high - low) / bins * 1.000001);
    counts.resize(1 + static_cast<std::size_t>((high - low) / width));
    for (const double value : kept)
      ++counts[std::min(counts.size() - 1, static_cast<std::size_t>((value - low) / width))];
    for (std::size_t bin = 0; bin < counts.size(); ++bin)
      centres.push_back(low + (static_cast<double>(bin) + 0.5) * width - (whole ? 0.5 : 0));
  }
  const json trace{{"type", "bar"},
                   {"x", centres},
                   {"y", counts},
                   {"marker", {{"color", colour(0)}}},
                   {"hovertemplate", "about %{x:.3~r}: %{y:,}<extra></extra>"}};
  return plot(json::array({trace}), {{"xaxis", axis_titled(axis)}, {"yaxis", axis_titled("Songs")}, {"bargap", 0.08}});
}

std::string stacked_columns(std::span<const std::string> categories, std::span<const Series> series, const Axes& axes) {
  json data = json::array();
  for (const Series& one : series) {
    data.push_back({{"type", "bar"},
                    {"name", escaped(one.name)},
                    {"x", escaped(categories)},
                    {"y", one.values},
                    {"marker", {{"color", colour(data.size())}}}});
  }
  json x = axis_titled(axes.x);
  x["type"] = "category";
  return plot(data, {{"xaxis", x}, {"yaxis", axis_titled(axes.y)}, {"barmode", "stack"}});
}

std::string bars(std::span<const std::string> categories, std::span<const Series> series, const std::string& axis) {
  json data = json::array();
  for (const Series& one : series) {
    data.push_back({{"type", "bar"},
                    {"orientation", "h"},
                    {"name", escaped(one.name)},
                    {"y", indices(categories.size())},
                    {"x", one.values},
                    {"marker", {{"color", colour(data.size())}}},
                    {"hovertemplate", "%{x:,.4~r}"}});
    if (!one.links.empty()) data.back()["customdata"] = links_of(one.links);
  }
  return plot(data, {{"xaxis", axis_titled(axis)},
                     {"yaxis", category_axis(categories)},
                     {"barmode", "stack"},
                     {"legend", legend_above()},
                     {"height", height_for(categories.size(), 22)}});
}

std::string dots(std::span<const std::string> categories, std::span<const Series> series, const std::string& axis,
                 bool mark_zero) {
  json data = json::array();
  for (const Series& one : series) {
    const double shift = 0.7 * ((static_cast<double>(data.size()) + 0.5) / static_cast<double>(series.size()) - 0.5);
    json trace{{"type", "scatter"},
               {"mode", "markers"},
               {"name", escaped(one.name)},
               {"x", one.values},
               {"marker", {{"color", colour(data.size())}, {"size", 8}}},
               {"hovertemplate", "%{x:.3~r}"}};
    if (!one.links.empty()) trace["customdata"] = links_of(one.links);
    for (std::size_t i = 0; i < one.values.size(); ++i) trace["y"].push_back(static_cast<double>(i) + shift);
    for (std::size_t i = 0; i < one.intervals.size(); ++i) {
      trace["error_x"]["array"].push_back(one.intervals[i].high - one.values[i]);
      trace["error_x"]["arrayminus"].push_back(one.values[i] - one.intervals[i].low);
      trace["error_x"].update({{"type", "data"}, {"width", 0}, {"thickness", 2}, {"color", colour(data.size())}});
    }
    data.push_back(trace);
  }
  json x = axis_titled(axis);
  if (mark_zero) x.update({{"zeroline", true}, {"zerolinecolor", "#555"}, {"rangemode", "tozero"}});
  return plot(data, {{"xaxis", x},
                     {"yaxis", category_axis(categories)},
                     {"legend", legend_above()},
                     {"height", height_for(categories.size(), 14 + 8 * series.size())}});
}

std::string lines(std::span<const double> x, std::span<const Series> series, const Axes& axes, int height) {
  json data = json::array();
  for (std::size_t s = 0; s < series.size(); ++s) {
    const Series& one = series[s];
    json band{{"type", "scatter"}, {"mode", "none"},      {"fill", "toself"},    {"fillcolor", colour(s)},
              {"opacity", 0.15},   {"hoverinfo", "skip"}, {"showlegend", false}, {"legendgroup", std::to_string(s)}};
    for (std::size_t step = 0; step < 2 * one.intervals.size(); ++step) {
      const std::size_t i = std::min(step, 2 * x.size() - 1 - step);
      if (std::isnan(one.intervals[i].low)) continue;
      band["x"].push_back(x[i]);
      band["y"].push_back(step < x.size() ? one.intervals[i].low : one.intervals[i].high);
    }
    if (band.contains("x")) data.push_back(band);
    data.push_back({{"type", "scatter"},
                    {"mode", "lines+markers"},
                    {"name", escaped(one.name)},
                    {"x", x},
                    {"y", one.values},
                    {"legendgroup", std::to_string(s)},
                    {"line", {{"color", colour(s)}}},
                    {"marker", {{"size", 5}}}});
  }
  return plot(data, {{"xaxis", axis_titled(axes.x)},
                     {"yaxis", axis_titled(axes.y)},
                     {"showlegend", series.size() > 1},
                     {"height", height},
                     {"legend", legend_above()}});
}

std::string curves(std::span<const Curve> all, const Axes& axes) {
  json data = json::array();
  for (const Curve& curve : all) {
    data.push_back({{"type", "scatter"},
                    {"mode", "lines"},
                    {"name", escaped(curve.name)},
                    {"x", curve.x},
                    {"y", curve.y},
                    {"line", {{"color", colour(data.size())}}},
                    {"hovertemplate", "%{x:.3f}, %{y:.3f}"}});
  }
  json layout{
      {"xaxis", axis_titled(axes.x)}, {"yaxis", axis_titled(axes.y)}, {"height", 460}, {"legend", legend_above()}};
  for (const char* axis : {"xaxis", "yaxis"}) layout[axis]["range"] = {-0.01, 1.01};
  return plot(data, layout);
}

std::string bar_panels(std::span<const Panel> panels) {
  constexpr std::size_t kAcross = 4;
  const std::size_t down = divide_up(panels.size(), kAcross);
  json data = json::array();
  json layout{
      {"grid", {{"rows", down}, {"columns", kAcross}, {"pattern", "independent"}, {"xgap", 0.5}, {"ygap", 0.3}}},
      {"margin", {{"t", 30}}},
      {"height", 40 + 250 * down},
      {"showlegend", false},
      {"meta", {{"kind", "panels"}}}};
  for (const Panel& panel : panels) {
    const std::string n = data.empty() ? "" : std::to_string(data.size() + 1);
    data.push_back({{"type", "bar"},
                    {"orientation", "h"},
                    {"y", indices(panel.values.size())},
                    {"x", panel.values},
                    {"xaxis", "x" + n},
                    {"yaxis", "y" + n},
                    {"marker", {{"color", colour(panel.colour)}}},
                    {"hovertemplate", "%{x:.3~r}<extra></extra>"}});
    layout["xaxis" + n] = {{"nticks", 3}, {"gridcolor", "#e9e9e6"}};
    layout["yaxis" + n] = category_axis(panel.categories);
    layout["annotations"].push_back({{"text", "<b>" + escaped(panel.title) + "</b>"},
                                     {"xref", "x" + n + " domain"},
                                     {"yref", "y" + n + " domain"},
                                     {"x", 0.25},
                                     {"y", 1},
                                     {"xanchor", "center"},
                                     {"yanchor", "bottom"},
                                     {"showarrow", false},
                                     {"font", {{"size", 12}}}});
  }
  return plot(data, layout);
}

std::string boxes(std::span<const Series> series, const std::string& axis) {
  json data = json::array();
  for (const Series& one : series) {
    const std::vector<double> kept = known(one.values);
    if (kept.empty()) continue;
    json trace{{"type", "box"},
               {"name", escaped(one.name)},
               {"x", json::array({escaped(one.name)})},
               {"marker", {{"color", colour(data.size())}}}};
    for (const auto& [key, level] :
         {std::pair{"lowerfence", 0.05}, {"q1", 0.25}, {"median", 0.5}, {"q3", 0.75}, {"upperfence", 0.95}}) {
      trace[key].push_back(quantile(kept, level));
    }
    data.push_back(trace);
  }
  return plot(data, {{"xaxis", {{"automargin", true}}}, {"yaxis", axis_titled(axis)}, {"showlegend", false}});
}

std::string song_map(const Corpus& corpus, const Matrix& layout, std::span<const std::int32_t> group,
                     std::span<const std::string> group_names) {
  const std::size_t shown = std::min(corpus.size(), kMostMapPoints);
  std::vector<std::vector<std::size_t>> members(group_names.size() + 1);
  for (std::size_t n = 0; n < shown; ++n) {
    const std::size_t song = n * corpus.size() / shown;
    members[group[song] + 1].push_back(song);
  }
  json data = json::array();
  json labels = json::array();
  for (std::size_t g = 0; g < members.size(); ++g) {
    if (members[g].empty()) continue;
    const std::string name = g == 0 ? "outliers" : escaped(fmt::format("{} {}", g - 1, group_names[g - 1]));
    std::array<std::vector<double>, 2> place;
    json trace{{"type", "scattergl"},
               {"mode", "markers"},
               {"name", name},
               {"hoverinfo", "text"},
               {"marker",
                {{"color", g == 0 ? kGrey : colour(g - 1)},
                 {"size", std::clamp(400 / std::sqrt(shown), 3.0, 9.0)},
                 {"opacity", 0.8}}}};
    for (const std::size_t i : members[g]) {
      const Song& song = corpus[i];
      const std::string_view title = song.title.empty() ? song.id : song.title;
      for (std::size_t d = 0; d < 2; ++d) place.at(d).push_back(rounded(layout(i, d)));
      trace["text"].push_back(fmt::format("<b>{}</b><br>{}{}", escaped(title), escaped(song.artist),
                                          song.year ? fmt::format(" ({})", *song.year) : ""));
      trace["customdata"].push_back(json::array({title, song.artist, song.id}));
    }
    trace.update({{"x", place[0]}, {"y", place[1]}, {"hovertemplate", "%{text}<extra>%{fullData.name}</extra>"}});
    data.push_back(std::move(trace));
    if (g == 0 || labels.size() == kMostLabels) continue;
    const std::string first_word = escaped(group_names[g - 1].substr(0, group_names[g - 1].find(',')));
    const std::size_t centre = densest(place[0], place[1]);
    labels.push_back({{"x", place[0][centre]},
                      {"y", place[1][centre]},
                      {"text", fmt::format("<b>{}</b> {}", g - 1, first_word)},
                      {"showarrow", false},
                      {"yshift", 12},
                      {"bgcolor", "rgba(255,255,255,0.8)"},
                      {"font", {{"size", 11}}}});
  }
  return plot(data, {{"xaxis", {{"visible", false}}},
                     {"yaxis", {{"visible", false}, {"scaleanchor", "x"}}},
                     {"height", 680},
                     {"annotations", labels},
                     {"hovermode", "closest"},
                     {"meta", {{"kind", "map"}}},
                     {"legend", {{"itemsizing", "constant"}, {"font", {{"size", 12}}}}},
                     {"hoverlabel", {{"namelength", -1}}}});
}

std::string map_sample_note(const Corpus& corpus) {
  if (corpus.size() <= kMostMapPoints) return "";
  return fmt::format(" It shows an even sample of {} of the {} songs.", with_commas(kMostMapPoints),
                     with_commas(corpus.size()));
}

}  // namespace vl
