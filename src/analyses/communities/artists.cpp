#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analyses/communities/network.hpp"
#include "analyses/phrases.hpp"
#include "analyses/plots.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "stats/resample.hpp"

namespace vl::communities {
namespace {

constexpr std::size_t kFewestSongsTested = 5;
constexpr std::size_t kArtistsShown = 15;

struct Artist {
  std::size_t songs = 0;
  /// Songs with their versions counted once, since versions fall in one community.
  std::size_t distinct = 0;
  double communities = 0;
  double expected = 0;
  Interval null;
};

/// For each catalogue size, how many communities random catalogues span. One shuffle serves every size.
std::map<std::size_t, std::vector<double>> random_spans(Labels community, const std::set<std::size_t>& sizes,
                                                        std::size_t draws, Random random) {
  std::map<std::size_t, std::vector<double>> spans;
  const std::size_t all = count_groups(community);
  for (std::size_t draw = 0; draw < draws; ++draw) {
    std::vector<bool> seen(all);
    std::size_t spanned = 0;
    std::size_t taken = 0;
    for (const std::size_t size : sizes) {
      for (; taken < size && spanned < all; ++taken) {
        std::swap(community[taken], community[taken + random.below(community.size() - taken)]);
        spanned += seen[community[taken]] ? 0 : 1;
        seen[community[taken]] = true;
      }
      spans[size].push_back(static_cast<double>(spanned));
    }
  }
  return spans;
}

template <class Values>
std::size_t count_distinct(const Values& values, std::span<const std::int32_t> songs) {
  const auto picked = gathered(values, songs);
  return std::set(picked.begin(), picked.end()).size();
}

std::string finding(std::span<const Artist> artists, std::span<const double> adjusted) {
  std::vector<double> spans;
  std::size_t tested = 0;
  std::size_t narrow = 0;
  std::size_t wide = 0;
  double observed = 0;
  double expected = 0;
  for (std::size_t a = 0; a < artists.size(); ++a) {
    spans.push_back(artists[a].communities);
    if (std::isnan(adjusted[a])) continue;
    ++tested;
    observed += artists[a].communities;
    expected += artists[a].expected;
    if (adjusted[a] < kSignificance) ++(artists[a].communities < artists[a].expected ? narrow : wide);
  }
  std::string range = fmt::format(
      "Over {}, the median number of communities is {:g} and the mean {:.2f}, which depends much on how many songs "
      "each has.",
      counted(artists.size(), "artist"), quantile(spans, 0.5), mean(spans));
  if (tested == 0) return range;
  return fmt::format(
      "{} The {} with at least {} songs span {} as many as random catalogues of the same size would: {} reliably "
      "fewer, {} reliably more.",
      range, with_commas(tested), kFewestSongsTested, percent(observed / expected), narrow, wide);
}

Figure figure(std::span<const Artist> artists, std::span<const std::string> names) {
  std::vector<std::string> labels;
  std::vector<Series> series{{"observed"}, {"random catalogue"}};
  for (std::size_t a = 0; a < std::min(kArtistsShown, artists.size()); ++a) {
    labels.push_back(fmt::format("{} ({})", names[a], artists[a].songs));
    series[0].values.push_back(artists[a].communities);
    series[1].values.push_back(artists[a].expected);
    series[1].intervals.push_back(artists[a].null);
  }
  return {"artists", "How widely artists range",
          "The artists with most songs, beside the range of 95% of random catalogues of the same size.",
          dots(labels, series, "Communities", false)};
}

}  // namespace

void describe_artists(const Network& network, const Options& options, const Context& context, Result& result) {
  Table& table = result.tables["communities.artists"] = info().table("communities.artists");
  const Grouping grouping = group_values(network.corpus->all(&Song::artist));
  const auto catalogues = members_of(grouping.label);
  if (catalogues.empty()) return;

  const auto families = network.corpus->all(&Song::family);
  std::vector<Artist> artists;
  std::set<std::size_t> sizes;
  for (const auto& songs : catalogues) {
    artists.push_back({.songs = songs.size(),
                       .distinct = count_distinct(families, songs),
                       .communities = static_cast<double>(count_distinct(network.community(), songs))});
    sizes.insert(artists.back().distinct);
  }
  const auto spans = random_spans(network.community(), sizes, options.draws, Random(context.seed, "catalogues"));
  const auto p_values = parallel_map(
      artists.size(),
      [&](std::size_t a) -> double {
        const std::vector<double>& null = spans.at(artists[a].distinct);
        artists[a].expected = mean(null);
        artists[a].null = central_interval(null);
        return artists[a].distinct < kFewestSongsTested
                   ? NAN
                   : two_sided_p(artists[a].communities, null, artists[a].expected);
      },
      64);
  const std::vector<double> adjusted = adjust_p_values(p_values);

  for (std::size_t a = 0; a < artists.size(); ++a) {
    std::vector<double> boundary;
    std::vector<double> entropy;
    for (const std::int32_t song : catalogues[a]) {
      boundary.push_back(network.boundaries[song].communities);
      entropy.push_back(network.metrics[song].entropy);
    }
    const Artist& artist = artists[a];
    table.add_row({grouping.names[a], artist.songs, static_cast<int>(artist.communities), mean(boundary), mean(entropy),
                   artist.expected, artist.null.low, artist.null.high, p_values[a], adjusted[a]});
  }
  result.findings.push_back(finding(artists, adjusted));
  result.figures.push_back(figure(artists, grouping.names));
  result.methods.push_back(
      fmt::format("An artist's number of communities is set beside that of {} random catalogues with as many songs, "
                  "counting a song's versions once.",
                  with_commas(options.draws)));
}

}  // namespace vl::communities
