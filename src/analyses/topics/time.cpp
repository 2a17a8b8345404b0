#include <fmt/format.h>

#include <algorithm>

#include "analyses/periods.hpp"
#include "analyses/phrases.hpp"
#include "analyses/plots.hpp"
#include "analyses/topics/findings.hpp"
#include "core/parallel.hpp"
#include "stats/contrast.hpp"
#include "stats/resample.hpp"
#include "stats/shares.hpp"

namespace vl::topics {
namespace {

constexpr std::size_t kMostGenres = 20;
constexpr std::size_t kMostTested = 50;
constexpr std::size_t kLinesShown = 6;
constexpr std::size_t kDraws = 999;
/// A period with fewer songs stays out of the figure, where its interval would swamp the rest.
constexpr std::size_t kFewestShown = 20;

struct Trend {
  std::int32_t topic = 0;
  Contrast contrast;
  double adjusted = NAN;
};

/// Strongest first.
std::vector<Trend> find_trends(const Topics& topics, const Grouping& genres, const Units& units,
                               const Context& context) {
  const Corpus& corpus = *topics.corpus;
  auto trends = parallel_map(std::min(kMostTested, topics.ranked.size()), [&](std::size_t rank) {
    const std::int32_t topic = topics.ranked[rank];
    std::vector<Observation> observations;
    for (std::size_t i = 0; i < corpus.size(); ++i) {
      if (const auto year = corpus[i].year)
        observations.push_back(
            {static_cast<double>(*year), topics.songs.topic[i] == topic, 0, units.label[i], genres.label[i]});
    }
    return Trend{.topic = topic, .contrast = contrast(observations, kDraws, Random(context.seed, "trend", topic))};
  });
  std::vector<double> p_values;
  p_values.reserve(trends.size());
  for (const Trend& trend : trends) p_values.push_back(trend.contrast.p_value);
  const std::vector<double> adjusted = adjust_p_values(p_values);
  for (std::size_t i = 0; i < trends.size(); ++i) trends[i].adjusted = adjusted[i];
  std::ranges::stable_sort(trends, std::greater(), [](const Trend& trend) {
    return trend.adjusted < kSignificance ? std::abs(trend.contrast.effect) : 0;
  });
  return trends;
}

std::string trend_finding(const Topics& topics, std::span<const Trend> trends, bool has_genres) {
  std::array<std::vector<std::string>, 2> moved;
  for (const Trend& trend : trends) {
    auto& side = moved.at(trend.contrast.effect > 0 ? 1 : 0);
    if (trend.adjusted < kSignificance && side.size() < 3)
      side.push_back(fmt::format("“{}”", topics.labels[trend.topic]));
  }
  std::vector<std::string> clauses;
  if (!moved[1].empty()) clauses.push_back("rises are in " + in_prose(moved[1]));
  if (!moved[0].empty()) clauses.push_back("declines are in " + in_prose(moved[0]));
  if (clauses.empty())
    return fmt::format("No topic reliably rises or declines over time{}.",
                       has_genres ? ", once genre is held equal" : "");
  return fmt::format("{} clearest {}{}.", has_genres ? "With genre held equal, the" : "The", clauses[0],
                     clauses.size() > 1 ? "; the clearest " + clauses[1] : "");
}

/// By period and topic. Periods without songs have no shares.
std::vector<std::vector<Share>> period_shares(const Topics& topics, const Labels& period, const Units& units) {
  std::vector<std::vector<Share>> shares;
  for (const auto& songs : members_of(period)) {
    shares.push_back(songs.empty() ? std::vector<Share>()
                                   : clustered_shares(gathered(topics.songs.topic, songs), gathered(units.label, songs),
                                                      topics.sizes.size()));
  }
  return shares;
}

Figure time_figure(const Topics& topics, const Periods& periods, const Units& units, std::span<const Trend> trends) {
  const auto shares = period_shares(topics, periods.label, units);
  const auto sizes = group_sizes(periods.label);
  const std::size_t fewest = std::min(kFewestShown, std::ranges::max(sizes) / 4);
  std::vector<double> starts;
  std::vector<Series> series;
  for (const Trend& trend : trends.first(std::min(kLinesShown, trends.size())))
    series.push_back({topics.name(trend.topic)});
  for (std::size_t p = 0; p < shares.size(); ++p) {
    if (sizes[p] < fewest) continue;
    starts.push_back(periods.starts[p]);
    for (std::size_t s = 0; s < series.size(); ++s) {
      const Share& share = shares[p][trends[s].topic];
      series[s].values.push_back(100 * share.value);
      series[s].intervals.push_back({100 * share.interval.low, 100 * share.interval.high});
    }
  }
  return {
      "over_time", periods.years == 10 ? "Topics by decade" : "Topics over time",
      "The topics that change most, or else the largest, with 95% intervals. Periods with very few songs are left out.",
      lines(starts, series, {"First year of the period", "Share of songs (%)"})};
}

}  // namespace

void describe_time(const Topics& topics, const Options& options, const Context& context, Result& result) {
  Table& table = result.tables["topics.over_time"] = info().table("topics.over_time");
  Table& trend_table = result.tables["topics.trends"] = info().table("topics.trends");
  const Periods periods(*topics.corpus, options.period);
  if (periods.starts.empty())
    result.findings.emplace_back("The songs have no years, so topics are not followed over time.");
  if (periods.starts.empty() || topics.ranked.empty()) return;
  const Grouping genres = group_values(topics.corpus->all(&Song::genre));
  const Units units = resampling_units(*topics.corpus);
  for (std::int32_t genre = -1; genre < static_cast<std::int32_t>(std::min(kMostGenres, genres.names.size()));
       ++genre) {
    Labels period = periods.label;
    for (std::size_t i = 0; i < period.size(); ++i) period[i] = genre < 0 || genres.label[i] == genre ? period[i] : -1;
    const auto shares = period_shares(topics, period, units);
    for (const std::int32_t topic : topics.ranked) {
      for (std::size_t p = 0; p < shares.size(); ++p) {
        if (shares[p].empty()) continue;
        const Share& share = shares[p][topic];
        table.add_row({topic, genre < 0 ? "" : genres.names[genre], periods.starts[p], share.count, share.value,
                       share.interval.low, share.interval.high});
      }
    }
  }
  const std::vector<Trend> trends = find_trends(topics, genres, units, context);
  for (const auto& [topic, found, adjusted] : trends) {
    trend_table.add_row({topic, topics.labels[topic], found.group_mean, found.effect, found.interval.low,
                         found.interval.high, found.p_value, adjusted});
  }
  if (std::ranges::any_of(trends, [](const Trend& trend) { return !std::isnan(trend.adjusted); }))
    result.findings.push_back(trend_finding(topics, trends, genres.names.size() > 1));
  if (periods.starts.size() > 1) result.figures.push_back(time_figure(topics, periods, units, trends));
  result.methods.push_back(
      fmt::format("Shares of a period have Wilson intervals at the effective number of songs, given that they cluster "
                  "by {0}. A topic's trend is the "
                  "difference in year between its songs and the others of the same genre, tested by {1} random flips "
                  "of each {0}'s contribution and "
                  "adjusted by the method of Benjamini and Hochberg.",
                  units.name, kDraws));
}

}  // namespace vl::topics
