#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "stats/summary.hpp"
#include "study/corpus.hpp"

// Each function returns a Plotly specification as JSON. Users' text is escaped, since Plotly reads markup.
namespace vl {

struct Axes {
  std::string x;
  std::string y;
};

/// Values that are NaN are left out. Whole numbers over a short range get a bar each.
[[nodiscard]] std::string histogram(std::span<const double> values, const std::string& axis);

/// The rows that a point opens: those of `table` with these values.
struct Link {
  std::string table;
  std::map<std::string, std::string> keys;
};

struct Series {
  std::string name;
  std::vector<double> values;
  /// Empty, or one for each value.
  std::vector<Interval> intervals;
  /// Likewise, for bars and dots.
  std::vector<Link> links;
};

/// Stacked columns, one series on another.
[[nodiscard]] std::string stacked_columns(std::span<const std::string> categories, std::span<const Series> series,
                                          const Axes& axes);

/// Horizontal bars, the first at the top. Several series are stacked.
[[nodiscard]] std::string bars(std::span<const std::string> categories, std::span<const Series> series,
                               const std::string& axis);

/// A dot and an interval for each category, the first at the top. With `mark_zero`, a line shows where no effect is.
[[nodiscard]] std::string dots(std::span<const std::string> categories, std::span<const Series> series,
                               const std::string& axis, bool mark_zero);

/// Lines over a numeric axis, with a band where a series has intervals.
[[nodiscard]] std::string lines(std::span<const double> x, std::span<const Series> series, const Axes& axes,
                                int height = 480);

struct Curve {
  std::string name;
  std::vector<double> x;
  std::vector<double> y;

  void add(double across, double up) {
    x.push_back(across);
    y.push_back(up);
  }
};

/// Lines within the unit square.
[[nodiscard]] std::string curves(std::span<const Curve> all, const Axes& axes);

/// Words sized by their weights. Those that find no room are left out.
[[nodiscard]] std::string word_cloud(std::vector<std::pair<std::string, double>> words);

struct Panel {
  std::string title;
  /// As a group of this number has on the map.
  std::size_t colour = 0;
  std::vector<std::string> categories;
  std::vector<double> values;
};

/// Small bar charts, four to a row.
[[nodiscard]] std::string bar_panels(std::span<const Panel> panels);

/// A box for each series's values.
[[nodiscard]] std::string boxes(std::span<const Series> series, const std::string& axis);

inline constexpr std::size_t kMostMapPoints = 30000;

/// The songs at `layout`, coloured and labelled by group; a negative group is grey. The report adds searching.
/// Beyond kMostMapPoints it shows an even sample.
[[nodiscard]] std::string song_map(const Corpus& corpus, const Matrix& layout, std::span<const std::int32_t> group,
                                   std::span<const std::string> group_names);

/// A sentence for a map's caption if it shows only a sample, else nothing.
[[nodiscard]] std::string map_sample_note(const Corpus& corpus);

}  // namespace vl
