#include <fmt/format.h>

#include <algorithm>

#include "analyses/periods.hpp"
#include "analyses/phrases.hpp"
#include "analyses/plots.hpp"
#include "analyses/topics/findings.hpp"

namespace vl::topics {
namespace {

Grid<double> count_by_topic(const Topics& topics, const Grouping& genres) {
  Grid<double> counts(genres.names.size(), topics.sizes.size());
  for (std::size_t i = 0; i < genres.label.size(); ++i) {
    if (genres.label[i] >= 0 && topics.songs.topic[i] >= 0) ++counts(genres.label[i], topics.songs.topic[i]);
  }
  return counts;
}

/// The largest topics, and the top topic of each leading genre.
Figure genre_figure(const Topics& topics, const Grouping& genres, std::span<const std::int32_t> tops) {
  constexpr std::size_t kLargest = 15;
  const Grouping shown = largest_groups(genres, 7, "no genre");
  const Grid<double> counts = count_by_topic(topics, shown);
  std::vector<std::string> names;
  std::vector<Series> series;
  series.reserve(shown.names.size());
  for (const std::string& name : shown.names) series.push_back({name});
  for (const std::int32_t topic : topics.ranked) {
    if (names.size() >= kLargest && std::ranges::count(tops, topic) == 0) continue;
    names.push_back(topics.name(topic));
    for (std::size_t g = 0; g < series.size(); ++g) series[g].values.push_back(counts(g, topic));
  }
  return {"genres", "Top topics and their genres", "The largest topics, and each leading genre's own largest.",
          bars(names, series, "Songs")};
}

}  // namespace

void describe_genres(const Topics& topics, Result& result) {
  constexpr std::size_t kLeadingGenres = 5;
  Table& table = result.tables["topics.genres"] = info().table("topics.genres");
  if (topics.ranked.empty()) return;
  const Grouping genres = group_values(topics.corpus->all(&Song::genre));
  const auto genre_sizes = group_sizes(genres.label);
  const Grid<double> counts = count_by_topic(topics, genres);
  std::vector<std::int32_t> tops;
  std::vector<std::string> phrases;
  for (std::size_t g = 0; g < counts.rows(); ++g) {
    const std::int32_t top = std::ranges::max(topics.ranked, {}, [&](std::int32_t topic) { return counts(g, topic); });
    const auto share_of_genre = [&](std::int32_t topic) {
      return counts(g, topic) / static_cast<double>(genre_sizes[g]);
    };
    for (const std::int32_t topic : topics.ranked) {
      if (counts(g, topic) == 0) continue;
      table.add_row({topic, genres.names[g], static_cast<int>(counts(g, topic)),
                     counts(g, topic) / static_cast<double>(topics.sizes[topic]), share_of_genre(topic), topic == top});
    }
    if (g >= kLeadingGenres || counts(g, top) == 0) continue;
    tops.push_back(top);
    phrases.push_back(
        fmt::format("“{}” in {} ({})", topics.labels[top], genres.names[g], percent(share_of_genre(top))));
  }
  result.findings.push_back(phrases.empty() ? "The songs have no genres, so topics are not compared by genre."
                                            : fmt::format("The top topic is {}.", in_prose(phrases)));
  result.figures.push_back(genre_figure(topics, genres, tops));
}

}  // namespace vl::topics
