#include "analyses/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/strings.hpp"
#include "stats/resample.hpp"

namespace vl {

std::string song_name(const Song& song) {
  const std::string_view title = song.title.empty() ? song.id : song.title;
  return song.artist.empty() ? std::string(title) : fmt::format("{} ({})", title, song.artist);
}

Matrix centroids(const Matrix& vectors, std::span<const std::int32_t> group) {
  Matrix sums(count_groups(group), vectors.columns());
  for (std::size_t i = 0; i < vectors.rows(); ++i) {
    if (group[i] >= 0)
      add_scaled(sums.row(group[i]), vectors.row(i), 1 / (std::sqrt(dot(vectors.row(i), vectors.row(i))) + 1e-30F));
  }
  return unit_rows(std::move(sums));
}

std::vector<std::vector<std::int32_t>> typical_songs(const Matrix& vectors, std::span<const std::int32_t> group,
                                                     std::span<const std::int32_t> author, std::size_t count) {
  const Matrix centres = centroids(vectors, group);
  std::vector<float> closeness(vectors.rows());
  for (std::size_t i = 0; i < vectors.rows(); ++i) {
    if (group[i] >= 0)
      closeness[i] =
          dot(vectors.row(i), centres.row(group[i])) / (std::sqrt(dot(vectors.row(i), vectors.row(i))) + 1e-30F);
  }
  std::vector<std::vector<std::int32_t>> typical;
  for (auto& songs : members_of(group)) {
    std::ranges::stable_sort(songs, std::greater(), [&](std::int32_t song) { return closeness[song]; });
    auto& chosen = typical.emplace_back();
    for (const std::int32_t song : songs) {
      if (chosen.size() == count) break;
      if (std::ranges::none_of(chosen, [&](std::int32_t other) { return author[other] == author[song]; }))
        chosen.push_back(song);
    }
  }
  return typical;
}

std::string song_list(const Corpus& corpus, std::span<const std::int32_t> songs) {
  std::vector<std::string> names;
  for (const std::int32_t song : songs) names.push_back(song_name(corpus[song]));
  return join(names, "; ");
}

Commonest commonest(const Grouping& values, std::span<const std::int32_t> songs) {
  const auto sizes = group_sizes(gathered(values.label, songs));
  if (sizes.empty()) return {.share = NAN};
  const auto largest = std::ranges::max_element(sizes);
  return {.name = values.names[largest - sizes.begin()],
          .share = static_cast<double>(*largest) / static_cast<double>(songs.size())};
}

}  // namespace vl
