#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "analyses/communities/network.hpp"
#include "analyses/labels.hpp"
#include "analyses/phrases.hpp"
#include "analyses/plots.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "stats/contrast.hpp"

namespace vl::communities {
namespace {

struct Metric {
  const char* column;
  const char* name;
  const char* meaning;
  const char* more;
  const char* less;
  double (*of)(const LyricMetrics&);
};

constexpr std::array<Metric, 3> kMetrics{{
    {"entropy", "Word entropy", "How varied a song's words are, in nats. It grows with length.",
     "use more varied words", "use less varied words", [](const LyricMetrics& m) { return m.entropy; }},
    {"repeat_ratio", "Repeat ratio", "The share of a song's lines that occur more than once.",
     "repeat more of their lines", "repeat fewer of their lines",
     [](const LyricMetrics& m) { return m.repeat_ratio.value_or(NAN); }},
    {"chorus_score", "Chorus score", "The commonest line's share of a song's lines.", "lean more on one line",
     "lean less on one line", [](const LyricMetrics& m) { return m.chorus_score.value_or(NAN); }},
}};

struct Comparison {
  double level = 0;
  const Metric* metric = nullptr;
  Contrast contrast;
  double adjusted = NAN;
};

std::vector<Comparison> compare(const Network& network, const Options& options, const Labels& units,
                                const Context& context) {
  std::set<double> levels(options.quantiles.begin(), options.quantiles.end());
  levels.insert(options.bridge_quantile);
  std::vector<Comparison> all;
  for (const double level : levels) {
    for (const Metric& metric : kMetrics) all.push_back({.level = level, .metric = &metric});
  }
  std::vector<double> p_values(all.size());
  parallel_for(all.size(), [&](std::size_t c) {
    const std::vector<bool> bridge = network.bridges(all[c].level);
    std::vector<Observation> observations;
    for (std::size_t i = 0; i < bridge.size(); ++i) {
      const double value = all[c].metric->of(network.metrics[i]);
      if (!std::isnan(value))
        observations.push_back(
            {value, bridge[i], options.controls ? std::log1p(network.metrics[i].words) : 0, units[i]});
    }
    all[c].contrast = contrast(observations, options.draws,
                               Random(context.seed, fmt::format("{} {}", all[c].metric->column, all[c].level)));
    p_values[c] = all[c].contrast.p_value;
  });
  const std::vector<double> adjusted = adjust_p_values(p_values);
  for (std::size_t c = 0; c < all.size(); ++c) all[c].adjusted = adjusted[c];
  return all;
}

std::string verdict(std::span<const Comparison> comparisons, const Options& options) {
  std::vector<std::string> differences;
  double widest = NAN;
  for (const Comparison& one : comparisons) {
    const Contrast& found = one.contrast;
    if (one.level != options.bridge_quantile || std::isnan(found.effect)) continue;
    widest = std::fmax(widest, std::max(-found.interval.low, found.interval.high));
    if (one.adjusted >= kSignificance) continue;
    const std::string size =
        differences.empty()
            ? fmt::format("{:.2f} standard deviations, {}", found.effect, interval_phrase(found.interval))
            : fmt::format("{:.2f}, from {:.2f} to {:.2f}", found.effect, found.interval.low, found.interval.high);
    differences.push_back(fmt::format("{} ({})", found.effect > 0 ? one.metric->more : one.metric->less, size));
  }
  if (std::isnan(widest)) return "They are too few to compare with the others.";
  const char* others = options.controls ? "other songs of the same length" : "other songs, whatever their length";
  if (!differences.empty()) return fmt::format("Compared with {}, they {}.", others, in_prose(differences));
  return fmt::format(
      "Compared with {}, they show no reliable difference in vocabulary or repetition; the intervals allow up to "
      "{:.2f} standard deviations.",
      others, widest);
}

void add_findings(const Network& network, const Options& options, std::span<const Comparison> comparisons,
                  Result& result) {
  const auto& values = network.betweenness.values;
  const std::size_t bridges = std::ranges::count(network.bridges(options.bridge_quantile), true);
  result.findings.push_back(fmt::format(
      "The bridges are the {} on most paths between others, led by {}. {}", counted(bridges, "song"),
      song_name((*network.corpus)[std::ranges::max_element(values) - values.begin()]), verdict(comparisons, options)));
  if (const std::size_t flat = std::ranges::count(network.metrics, 1U, &LyricMetrics::lines); flat > 0) {
    result.findings.push_back(
        fmt::format("Repeat ratio and chorus score leave out {} without line breaks.", counted(flat, "song")));
  }
}

void add_figures(const Network& network, const Options& options, std::span<const Comparison> comparisons,
                 Result& result) {
  const std::vector<bool> bridge = network.bridges(options.bridge_quantile);
  std::vector<Figure> by_role;
  for (const Metric& metric : kMetrics) {
    std::vector<double> values;
    std::vector<Series> roles{{"other songs"}, {"bridges"}};
    for (std::size_t i = 0; i < bridge.size(); ++i)
      roles[bridge[i] ? 1 : 0].values.push_back(values.emplace_back(metric.of(network.metrics[i])));
    if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) continue;

    result.figures.push_back({metric.column, metric.name, metric.meaning, histogram(values, metric.name)});
    by_role.push_back(
        {fmt::format("bridge_{}", metric.column), fmt::format("{} of bridges", metric.name),
         "Boxes span the middle half of songs, and whiskers the middle 90%. Length is not held equal here.",
         boxes(roles, metric.name)});
  }
  std::vector<double> scores;
  for (const Boundary& boundary : network.boundaries) scores.push_back(boundary.communities);
  result.figures.push_back({"boundary_score", "Boundary score",
                            "Distinct communities among a song's neighbours. It grows with their number.",
                            histogram(scores, "Boundary score")});

  std::vector<Series> levels;
  std::vector<std::string> names;
  for (const Metric& metric : kMetrics) names.emplace_back(metric.name);
  for (const Comparison& one : comparisons) {
    if (one.metric == kMetrics.data()) levels.push_back({fmt::format("top {:.3g}%", 100 * (1 - one.level))});
    levels.back().values.push_back(one.contrast.effect);
    levels.back().intervals.push_back(one.contrast.interval);
  }
  if (std::ranges::any_of(comparisons, [](const Comparison& one) { return !std::isnan(one.contrast.effect); })) {
    result.figures.push_back(
        {"bridges", "Do bridges differ?",
         fmt::format("Bridges less other songs{}, with 95% intervals, for each cut of betweenness. An interval that "
                     "crosses zero shows no difference.",
                     options.controls ? " of the same length" : ""),
         dots(names, levels, "Standard deviations", true)});
  }
  result.figures.insert(result.figures.end(), by_role.begin(), by_role.end());
}

std::string betweenness_method(const Network& network, const Options& options) {
  const Betweenness& found = network.betweenness;
  if (found.errors.empty()) return "exact";
  const std::vector<bool> bridge = network.bridges(options.bridge_quantile);
  std::vector<double> errors;
  for (std::size_t i = 0; i < bridge.size(); ++i) {
    if (bridge[i]) errors.push_back(found.errors[i] / found.values[i]);
  }
  return fmt::format("estimated from {} random sources, with a median standard error of {} among bridges",
                     with_commas(found.sources), percent(quantile(errors, 0.5)));
}

}  // namespace

void describe_bridges(const Network& network, const Options& options, const Context& context, Result& result) {
  const Units units = options.controls ? resampling_units(*network.corpus)
                                       : Units{.label = indices(network.corpus->size()), .name = "song"};
  const std::vector<Comparison> comparisons = compare(network, options, units.label, context);
  Table& table = result.tables["communities.thresholds"] = info().table("communities.thresholds");
  for (const Comparison& one : comparisons) {
    const Contrast& found = one.contrast;
    table.add_row({one.level, one.metric->column, quantile(network.betweenness.values, one.level),
                   std::ranges::count(network.bridges(one.level), true), found.group_mean, found.other_mean,
                   found.effect, found.interval.low, found.interval.high, found.p_value, one.adjusted, found.note});
  }
  add_findings(network, options, comparisons, result);
  add_figures(network, options, comparisons, result);
  result.methods.push_back(
      fmt::format("Betweenness is unweighted, normalised and {0}; bridges lie above its {1} quantile. Entropy is over "
                  "lower-case words, in nats. The "
                  "repeat ratio is the share of lines whose text occurs more than once, and the chorus score is the "
                  "commonest line's share of all "
                  "lines. (That definition gives 0.088 on the corpus of the study that introduced the score, which "
                  "reports 0.151.) Effect sizes are "
                  "differences in pooled standard deviations{2}. Intervals come from {3} bootstrap resamples of {4}s, "
                  "and two-sided p-values from as "
                  "many random flips of each {4}'s contribution, adjusted by the method of Benjamini and Hochberg.",
                  betweenness_method(network, options), options.bridge_quantile,
                  options.controls ? ", with log length regressed out within bands of length" : "",
                  with_commas(options.draws), units.name));
}

}  // namespace vl::communities
