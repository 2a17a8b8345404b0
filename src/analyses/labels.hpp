#pragma once

#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "study/corpus.hpp"

// What tells a reader about a group of songs.
namespace vl {

/// "Title (Artist)"
[[nodiscard]] std::string song_name(const Song& song);

/// Each group's mean unit vector, at unit length. Songs in a negative group are left out.
[[nodiscard]] Matrix centroids(const Matrix& vectors, std::span<const std::int32_t> group);

/// For each group, the songs nearest its centre, no two by one author.
[[nodiscard]] std::vector<std::vector<std::int32_t>> typical_songs(const Matrix& vectors,
                                                                   std::span<const std::int32_t> group,
                                                                   std::span<const std::int32_t> author,
                                                                   std::size_t count);

[[nodiscard]] std::string song_list(const Corpus& corpus, std::span<const std::int32_t> songs);

struct Commonest {
  std::string name;
  double share = 0;
};

/// The value that most of `songs` have; no name if none has any.
[[nodiscard]] Commonest commonest(const Grouping& values, std::span<const std::int32_t> songs);

}  // namespace vl
