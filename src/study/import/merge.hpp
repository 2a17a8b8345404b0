#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/digest.hpp"
#include "study/import/spool.hpp"

namespace vl {

/// What merging needs to know of a row. An absent title or artist has the digest zero.
struct RowKey {
  std::string id;
  std::uint64_t title = 0;
  std::uint64_t artist = 0;
  std::uint64_t text = 0;
  /// Of the whole row: it breaks ties, so that the order of rows never does.
  std::uint64_t content = 0;
  /// Which import brought it, from 1.
  int round = 0;
  int year = 0;
  /// It has no lyrics, or only tags some, and so adds to a song that has them if there is one.
  bool joins = false;
  bool has_lyrics_column = true;
  bool set_aside = false;

  /// What makes it the same row in a later version of its file.
  [[nodiscard]] Digest identity() const;
};

[[nodiscard]] RowKey key_of(const CleanRow& clean, int round);

struct MergedSong {
  std::string id;
  /// Its own rows, the one to believe first.
  std::vector<std::int32_t> rows;
  /// Rows that only fill its gaps. One may serve several songs.
  std::vector<std::int32_t> joined;
  /// Its source's id belongs to another song too.
  bool id_was_taken = false;
};

/// Groups the rows that are not set aside into songs, in order of first appearance.
///
/// Rows are one song when they share the source's id and either artist and title or the text; a row without an id
/// needs all three. The rows that join do so by id, or else by artist and title.
[[nodiscard]] std::vector<MergedSong> merge_rows(std::span<const RowKey> keys);

}  // namespace vl
