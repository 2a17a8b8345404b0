#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "study/corpus.hpp"

namespace vl {

/// What a click on a cell shows: some of its songs' pairs, and the rows of `table` in its two groups.
struct SongPairs {
  std::string table;
  std::string title;
  std::vector<const Song*> songs;
  Labels group;
  /// Each song with those before it.
  std::vector<float> values;
};

/// A square matrix as a Plotly specification. NaN is a gap. `behind` may be null.
[[nodiscard]] std::string heat_map(std::span<const std::string> names, const Grid<double>& values, bool about_zero,
                                   const SongPairs* behind);

}  // namespace vl
