#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analyses/communities/network.hpp"
#include "analyses/phrases.hpp"
#include "analyses/plots.hpp"
#include "core/parallel.hpp"
#include "stats/agreement.hpp"
#include "stats/resample.hpp"
#include "text/language.hpp"
#include "text/script.hpp"

namespace vl::communities {
namespace {

constexpr std::size_t kDraws = 199;
/// Below this deviation, a share hardly varies between songs.
constexpr double kLeastSpread = 0.05;

struct Confound {
  /// As it reads after "the variation in".
  std::string name;
  /// By song; NaN where unknown.
  std::vector<double> values;
  double explained = NAN;
  Interval interval;
  double chance = NAN;
  double p_value = NAN;
};

std::vector<Confound> find_confounds(const Network& network) {
  const Corpus& corpus = *network.corpus;
  const auto mixes = parallel_map(corpus.size(), [&](std::size_t i) { return script_mix(corpus[i].lyrics); }, 256);
  std::vector<std::string_view> mains;
  for (const auto& mix : mixes) mains.push_back(mix.empty() ? "" : mix.front().name);
  const Grouping scripts = group_values(mains);
  const Grouping languages = group_values(corpus.all(&Song::language));
  const std::string script = scripts.names.empty() ? "" : scripts.names.front();

  std::vector<Confound> all{
      {fmt::format("a song's share of {} script", script)},
      {languages.names.empty() ? "" : fmt::format("whether a song is in {}", language_name(languages.names.front()))},
      {"length"},
      {"year"}};
  for (std::size_t i = 0; i < corpus.size(); ++i) {
    const auto own = std::ranges::find(mixes[i], script, &ScriptShare::name);
    all[0].values.push_back(own == mixes[i].end() ? 0 : own->share);
    all[1].values.push_back(languages.label[i] < 0 ? NAN : static_cast<double>(languages.label[i] == 0));
    all[2].values.push_back(std::log1p(network.metrics[i].words));
    all[3].values.push_back(std::optional<double>(corpus[i].year).value_or(NAN));
  }
  return all;
}

void measure(Confound& confound, const Labels& all_communities, const Labels& all_units, Random random) {
  std::vector<std::int32_t> known = indices(confound.values.size());
  std::erase_if(known, [&](std::int32_t i) { return std::isnan(confound.values[i]); });
  const auto values = gathered(confound.values, known);
  Labels community = gathered(all_communities, known);
  if (!(sample_deviation(values) > kLeastSpread) || 2 * known.size() < confound.values.size()) return;
  confound.explained = variance_explained(values, community);
  confound.interval =
      bootstrap_interval(gathered(all_units, known), kDraws, random, [&](std::span<const std::int32_t> items) {
        return variance_explained(gathered(values, items), gathered(community, items));
      });
  std::vector<double> null;
  for (std::size_t draw = 0; draw < kDraws; ++draw) {
    random.shuffle(std::span(community));
    null.push_back(variance_explained(values, community));
  }
  confound.chance = mean(null);
  confound.p_value = two_sided_p(confound.explained, null, confound.chance);
}

}  // namespace

void describe_confounds(const Network& network, const Context& context, Result& result) {
  std::vector<Confound> confounds = find_confounds(network);
  const Labels units = resampling_units(*network.corpus).label;
  parallel_for(confounds.size(), [&](std::size_t i) {
    measure(confounds[i], network.community(), units, Random(context.seed, "confound", i));
  });
  const bool has_scripts = !std::isnan(confounds[0].explained) || !std::isnan(confounds[1].explained);
  const bool follows_language =
      confounds[0].explained - confounds[0].chance > 0.25 || confounds[1].explained - confounds[1].chance > 0.25;
  std::erase_if(confounds, [](const Confound& confound) { return std::isnan(confound.explained); });

  std::vector<double> p_values;
  for (const Confound& confound : confounds) p_values.push_back(confound.p_value);
  const std::vector<double> adjusted = adjust_p_values(p_values);
  Table& table = result.tables["communities.confounds"] = info().table("communities.confounds");
  std::vector<std::string> names;
  std::vector<std::string> shares;
  std::vector<Series> series{{"observed"}, {"by chance"}};
  for (const Confound& one : confounds) {
    table.add_row({one.name, one.explained, one.interval.low, one.interval.high, one.chance, one.p_value,
                   adjusted[names.size()]});
    shares.push_back(
        fmt::format("{} of {} in {}", percent(one.explained), names.empty() ? "the variation" : "that", one.name));
    names.push_back(one.name);
    series[0].values.push_back(one.explained);
    series[0].intervals.push_back(one.interval);
    series[1].values.push_back(one.chance);
  }
  if (confounds.empty()) return;
  const char* opening = has_scripts ? "The communities follow language little."
                                    : "The songs hardly differ in language, so it cannot explain the communities.";
  result.findings.push_back(
      fmt::format("{} They account for {}, where chance would give {}.",
                  follows_language ? "The communities partly follow language rather than theme." : opening,
                  in_prose(shares), percent(confounds.front().chance)));
  result.figures.push_back(
      {"confounds", "What else the communities follow",
       "The share of each variable's variance that lies between communities, with its 95% interval. A high share "
       "warns that communities differ in more than meaning.",
       dots(names, series, "Share of variance", true)});
}

}  // namespace vl::communities
