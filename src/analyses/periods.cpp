#include "analyses/periods.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace vl {

Periods::Periods(const Corpus& corpus, int length) : years(length) {
  std::set<int> seen;
  for (const Song& song : corpus.songs()) {
    if (song.year) seen.insert(*song.year / years * years);
  }
  starts.assign(seen.begin(), seen.end());
  for (const Song& song : corpus.songs()) {
    label.push_back(
        song.year ? static_cast<std::int32_t>(std::ranges::upper_bound(starts, *song.year) - starts.begin() - 1) : -1);
  }
}

std::vector<std::string> Periods::names() const {
  std::vector<std::string> all;
  for (const int start : starts) {
    const std::string ending = years == 10 ? "s" : fmt::format("-{}", start + years - 1);
    all.push_back(std::to_string(start) + (years == 1 ? "" : ending));
  }
  return all;
}

Grid<double> Periods::count(std::span<const std::int32_t> group) const {
  Grid<double> counts(count_groups(group), starts.size());
  for (std::size_t i = 0; i < label.size(); ++i) {
    if (group[i] >= 0 && label[i] >= 0) ++counts(group[i], label[i]);
  }
  return counts;
}

Grouping group_songs(const Corpus& corpus, const std::string& column) {
  std::vector<std::string> values;
  if (column == "decade" && !corpus.has_column(column)) {
    const Periods decades(corpus, 10);
    return {.label = decades.label, .names = decades.names()};
  }
  const Column& cells = corpus.column(column);
  for (std::size_t i = 0; i < corpus.size(); ++i) values.push_back(corpus.cell(cells, i).to_string());
  return group_values(std::vector<std::string_view>(values.begin(), values.end()));
}

Grouping largest_groups(Grouping grouping, std::size_t count, const std::string& none) {
  if (grouping.names.size() > count + 1) {
    grouping.names.resize(count);
    grouping.names.emplace_back("other");
    for (std::int32_t& label : grouping.label) label = std::min(label, static_cast<std::int32_t>(count));
  }
  if (!none.empty() && std::ranges::count(grouping.label, -1) > 0) {
    std::ranges::replace(grouping.label, -1, static_cast<std::int32_t>(grouping.names.size()));
    grouping.names.push_back(none);
  }
  return grouping;
}

}  // namespace vl
