#pragma once

#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "study/corpus.hpp"

// Ways to divide a corpus.
namespace vl {

/// Runs of years, such as decades. Only those with songs are listed.
struct Periods {
  Periods(const Corpus& corpus, int length);

  int years = 0;
  /// Each period's first year, in order.
  std::vector<int> starts;
  /// By song; negative without a year.
  Labels label;

  /// Such as "1990s", "1994" or "1990-1994".
  [[nodiscard]] std::vector<std::string> names() const;
  /// Songs by group and period.
  [[nodiscard]] Grid<double> count(std::span<const std::int32_t> group) const;
};

/// By any column of the songs table, or by "decade". Throws InputError if there is no such column.
[[nodiscard]] Grouping group_songs(const Corpus& corpus, const std::string& column);

/// Keeps the `count` largest groups and pools the rest as "other". Songs in no group get `none`, if it is given.
[[nodiscard]] Grouping largest_groups(Grouping grouping, std::size_t count, const std::string& none = "");

}  // namespace vl
