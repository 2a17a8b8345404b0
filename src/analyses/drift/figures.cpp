#include <fmt/format.h>

#include <algorithm>

#include "analyses/drift/comparison.hpp"
#include "analyses/heat_map.hpp"
#include "analyses/plots.hpp"

namespace vl::drift {
namespace {

constexpr std::array<const char*, kMeasures + 1> kTitles{"Whole lyrics", "Passages", "Themes", "Words",
                                                         "All measures together"};
constexpr std::array<const char*, kMeasures> kUnits{"Similarity", "Sum of the best three similarities", "Similarity",
                                                    "Shared words"};

Series series_of(std::string name, std::size_t groups, const std::function<double(std::size_t)>& value) {
  Series series{.name = std::move(name)};
  for (std::size_t g = 0; g < groups; ++g) series.values.push_back(value(g));
  return series;
}

SongPairs pairs_behind(const Comparison& comparison, std::size_t measure) {
  SongPairs behind{.table = "drift.songs"};
  for (const std::int32_t song : comparison.excerpt.songs) {
    behind.songs.push_back(comparison.readings[song].song);
    behind.group.push_back(comparison.readings[song].group);
  }
  // The combination is shown by its first measure.
  for (const PerMeasure& pair : comparison.excerpt.pairs) behind.values.push_back(pair.at(measure % kMeasures));
  behind.title = kTitles.at(measure % kMeasures);
  return behind;
}

void add_lines(const Comparison& comparison, const Options& options, std::span<const std::string> names,
               Result& result) {
  const std::size_t count = names.size();
  const std::vector<double> times =
      series_of("", count, [&](std::size_t g) { return comparison.groups.all[g].time; }).values;
  const auto add = [&](const std::string& name, const std::string& title, const std::string& caption,
                       const std::vector<Series>& series, const std::string& axis) {
    result.figures.push_back({name, title, caption,
                              comparison.groups.is_ordered() ? lines(times, series, {options.by, axis}, 320)
                                                             : dots(names, series, axis, false)});
  };
  const Grid<double>& all = comparison.shown[kCombined];
  add("trend", "Likeness by " + options.by,
      options.length_null ? "All measures together, beyond what songs as long share."
                          : "The diagonal and the row means of Z.",
      {series_of("within the group", count, [&](std::size_t g) { return all(g, g); }),
       series_of("with the other groups", count, [&](std::size_t g) { return mean_across(all, g); })},
      options.length_null ? "Excess, in deviations of pairs" : "Z");
  add("length", "Song length", "Longer songs share more words, and have more passages to match.",
      {series_of("words", count, [&](std::size_t g) { return mean(words_of(comparison, g)); })},
      "Mean words in a song");
  for (std::size_t m = 0; m < kMeasures; ++m) {
    std::vector<Series> series{
        series_of("within the group", count, [&](std::size_t g) { return comparison.means.at(m)(g, g); })};
    if (options.length_null)
      series.push_back(series_of("songs as long, from any group", count,
                                 [&](std::size_t g) { return comparison.expected.at(m)(g, g); }));
    add(fmt::format("{}_trend", kMeasureNames.at(m)), fmt::format("{}, by {}", kTitles.at(m), options.by),
        options.length_null ? "Only the gap between the two can be a trend." : "The mean over models and variants.",
        series, kUnits.at(m));
  }
}

}  // namespace

void add_figures(const Comparison& comparison, const Options& options, Result& result) {
  std::vector<std::string> names;
  for (const Group& group : comparison.groups.all) names.push_back(group.name);
  add_lines(comparison, options, names, result);
  for (const std::size_t m : {kCombined, kFull, kPortion, kTopic, kWord}) {
    const SongPairs behind = pairs_behind(comparison, m);
    result.figures.push_back({kMeasureNames.at(m), fmt::format("{}, {} by {}", kTitles.at(m), options.by, options.by),
                              fmt::format("{} Click a cell for its songs.",
                                          options.length_null ? "Mean likeness, less that of songs as long."
                                                              : "Mean likeness, scaled from 0 to 1."),
                              heat_map(names, comparison.shown.at(m), options.length_null, &behind)});
  }
  const Table& table = result.tables.at("drift.correlations");
  Grid<double> correlations(kMeasures, kMeasures);
  for (std::size_t a = 0, row = 0; a < kMeasures; ++a) {
    correlations(a, a) = 1;
    for (std::size_t b = a + 1; b < kMeasures; ++b)
      correlations(a, b) = correlations(b, a) = table["correlation"][row++].number().value_or(NAN);
  }
  result.figures.push_back(
      {"correlations", "Agreement of the measures", "Pearson's correlation of their matrices.",
       heat_map(std::vector<std::string>(kTitles.begin(), kTitles.end() - 1), correlations, true, nullptr)});
}

}  // namespace vl::drift
