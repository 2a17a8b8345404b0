#include <fmt/format.h>

#include <algorithm>

#include "analyses/drift/comparison.hpp"
#include "analyses/phrases.hpp"
#include "core/random.hpp"
#include "core/strings.hpp"

namespace vl::drift {
namespace {

constexpr std::array<const char*, kMeasures> kInProse{"whole lyrics", "passages", "themes", "words"};

std::string verdict_of(const Trend& trend, double p_adjusted) {
  if (std::isnan(trend.slope)) return "";
  if (p_adjusted >= kSignificance || trend.interval.low * trend.interval.high <= 0) return "no trend";
  return trend.slope > 0 ? "more alike" : "less alike";
}

void describe_trends(const Comparison& comparison, const Options& options, Result& result) {
  std::vector<double> p_values;
  for (const Trend& trend : comparison.trends) p_values.push_back(trend.p_value);
  const std::vector<double> adjusted = adjust_p_values(p_values);
  const Trend& combined = comparison.trends[kCombined];
  std::string note;
  if (std::isnan(combined.slope))
    note = comparison.groups.is_ordered() ? "a trend needs three groups that each have a pair of songs to compare"
                                          : options.by + " is not a number, so its groups have no order";
  Table& table = result.tables["drift.trend"] = info().table("drift.trend");
  std::map<std::string, std::vector<std::string>> measures;
  for (std::size_t m = 0; m <= kMeasures; ++m) {
    const Trend& trend = comparison.trends.at(m);
    const std::string verdict = verdict_of(trend, adjusted[m]);
    table.add_row({kMeasureNames.at(m), verdict, trend.slope, trend.interval.low, trend.interval.high, trend.p_value,
                   adjusted[m], trend.raw_slope, comparison.tested_songs,
                   verdict == "no trend" && adjusted[m] < kSignificance
                       ? "it passes the test, but its interval includes zero: a few artists could make it"
                       : note});
    if (m < kMeasures) measures[verdict].emplace_back(kInProse.at(m));
  }
  if (!note.empty()) {
    result.findings.push_back(fmt::format("There is no trend to test: {}.", note));
    return;
  }
  const std::vector<Group>& groups = comparison.groups.all;
  const double span = groups.back().time - groups.front().time;
  const std::string verdict = verdict_of(combined, adjusted[kCombined]);
  result.findings.push_back(
      fmt::format("From {} to {}, {}, songs of one {} {}: by all measures together, the change is {:+.2f} deviations "
                  "of pairs ({}; p = {:.3f}).",
                  groups.front().name, groups.back().name,
                  options.length_null ? "allowing for length" : "without allowing for length", options.by,
                  verdict == "no trend" ? "grew neither more nor less alike, as far as can be told" : "grew " + verdict,
                  span * combined.slope,
                  std::isnan(combined.interval.low)
                      ? "no interval"
                      : interval_phrase({span * combined.interval.low, span * combined.interval.high}),
                  combined.p_value));
  std::vector<std::string> parts;
  for (const auto& [kind, names] : measures)
    parts.push_back(in_prose(names) + (kind == "no trend" ? " show no trend" : " grew " + kind));
  result.findings.push_back(fmt::format("Taken singly, {}.", join(parts, "; ")));

  std::string lengths = fmt::format("The mean song has {:.0f} words in the first group and {:.0f} in the last.",
                                    mean(words_of(comparison, 0)), mean(words_of(comparison, groups.size() - 1)));
  lengths += options.length_null
                 ? fmt::format(" Without allowing for length, the change would be {:+.2f}.", span * combined.raw_slope)
                 : " Longer songs share more by chance, which the default analysis allows for.";
  if (comparison.time_from_length > 0.8)
    lengths += fmt::format(
        " Length follows {} so closely ({} of its variance) that a real trend could hardly be told from it.",
        options.by, percent(comparison.time_from_length));
  result.findings.push_back(lengths);
}

/// Over the cells that both have, with the second's groups in this order.
double matrix_correlation(const Grid<double>& a, const Grid<double>& b, std::span<const std::int32_t> order) {
  std::array<double, 6> sums{};
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (std::size_t j = 0; j < order.size(); ++j) {
      const double x = a(i, j);
      const double y = b(order[i], order[j]);
      if (!std::isnan(x + y))
        sums = {sums[0] + 1, sums[1] + x, sums[2] + y, sums[3] + x * x, sums[4] + y * y, sums[5] + x * y};
    }
  }
  const auto [n, x, y, xx, yy, xy] = sums;
  return (n * xy - x * y) / std::sqrt((n * xx - x * x) * (n * yy - y * y));
}

void describe_correlations(const Comparison& comparison, std::uint64_t seed, Result& result) {
  constexpr std::size_t kDraws = 999;
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  std::vector<double> values;
  std::vector<double> p_values;
  for (std::size_t a = 0; a < kMeasures; ++a) {
    for (std::size_t b = a + 1; b < kMeasures; ++b) {
      std::vector<std::int32_t> order = indices(comparison.members.size());
      const auto measure = [&] { return matrix_correlation(comparison.shown.at(a), comparison.shown.at(b), order); };
      values.push_back(order.size() < 3 ? NAN : measure());
      Random random(seed, "mantel");
      std::vector<double> null(kDraws);
      for (double& draw : null) {
        random.shuffle(std::span(order));
        draw = measure();
      }
      p_values.push_back(std::isnan(values.back()) ? NAN : two_sided_p(values.back(), null));
      pairs.emplace_back(a, b);
    }
  }
  const std::vector<double> adjusted = adjust_p_values(p_values);
  Table& table = result.tables["drift.correlations"] = info().table("drift.correlations");
  for (std::size_t i = 0; i < pairs.size(); ++i)
    table.add_row(
        {kMeasureNames.at(pairs[i].first), kMeasureNames.at(pairs[i].second), values[i], p_values[i], adjusted[i]});
  if (std::isnan(mean(values))) return;
  result.findings.push_back(fmt::format("The four measures' matrices correlate from {:.2f} to {:.2f}.",
                                        std::ranges::min(values), std::ranges::max(values)));
}

void describe_groups(const Comparison& comparison, Result& result) {
  Table& table = result.tables["drift.groups"] = info().table("drift.groups");
  std::vector<std::string> alone;
  for (std::size_t g = 0; g < comparison.members.size(); ++g) {
    const std::string& name = comparison.groups.all[g].name;
    for (std::size_t m = 0; m <= kMeasures; ++m) {
      const bool has_null = m < kMeasures && comparison.expected.at(m).rows() > 0;
      table.add_row({name, kMeasureNames.at(m), comparison.members[g].size(), mean(words_of(comparison, g)),
                     comparison.means.at(m)(g, g), has_null ? comparison.expected.at(m)(g, g) : NAN,
                     mean_across(comparison.means.at(m), g)});
    }
    if (comparison.members[g].size() == 1) alone.push_back(name);
  }
  if (!alone.empty())
    result.findings.push_back(
        fmt::format("{} a single song, such as {}. Likeness within such a group is left as a gap.",
                    counted(alone.size(), "group has", "groups have"), alone[0]));
  if (!comparison.groups.is_sampled) return;
  std::vector<double> errors(comparison.parts[0].matrices.error.values().begin(),
                             comparison.parts[0].matrices.error.values().end());
  std::erase_if(errors, [](double error) { return std::isnan(error); });
  result.findings.push_back(
      fmt::format("The matrices are of a random sample of {}. For whole lyrics, a cell's mean typically has a standard "
                  "error of at most {:.2g}; drift.matrix has each.",
                  counted(comparison.readings.size(), "song"), quantile(errors, 0.5)));
}

}  // namespace

std::vector<double> words_of(const Comparison& comparison, std::size_t group) {
  std::vector<double> words;
  for (const std::int32_t song : comparison.members[group])
    words.push_back(static_cast<double>(comparison.readings[song].words));
  return words;
}

void describe_drift(const Comparison& comparison, const Options& options, std::uint64_t seed, Result& result) {
  describe_trends(comparison, options, result);
  describe_correlations(comparison, seed, result);
  describe_groups(comparison, result);
  std::ranges::copy(comparison.groups.notes, std::back_inserter(result.findings));
}

}  // namespace vl::drift
