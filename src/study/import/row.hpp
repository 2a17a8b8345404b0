#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "study/import/columns.hpp"
#include "study/import/source.hpp"
#include "text/lyrics.hpp"

namespace vl {

/// One row of an input, with its columns understood but its values as the file gave them.
struct Row {
  /// Its source's place in the list of sources, and its own in that source, from 1.
  std::size_t source = 0;
  std::size_t number = 0;
  ByRole<std::string> fields;
  /// The user's other columns, where they are not empty.
  std::vector<std::pair<std::string, std::string>> others;
  /// What the reader mended or, if `set_aside`, could not; the lyrics field then holds the whole row.
  std::string note;
  bool set_aside = false;
  /// False in a track list or a table of metadata.
  bool has_lyrics_column = true;
};

using RowSink = std::function<void(std::vector<Row>& batch)>;

/// Reads the sources in order, and hands their rows over in batches of bounded size. Throws InputError if a file
/// holds no songs, unless it is one of many in a folder: that becomes a row set aside.
void read_rows(std::span<const Source> sources, const ImportOptions& options, const Context& context,
               const RowSink& sink);

[[nodiscard]] Lyrics lyrics_of(const Row& row);

}  // namespace vl
