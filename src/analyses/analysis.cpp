#include "analyses/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <unordered_set>

#include "core/error.hpp"
#include "core/strings.hpp"

namespace vl {

Table AnalysisInfo::table(const std::string& table_name) const {
  const auto found = std::ranges::find(tables, table_name, &TableSpec::name);
  if (found == tables.end()) throw std::logic_error("no table is declared as " + table_name);
  return Table(found->schema);
}

std::vector<std::int32_t> one_version_each(const Corpus& corpus, std::span<const std::int32_t> songs) {
  std::vector<std::int32_t> kept(songs.begin(), songs.end());
  std::ranges::stable_sort(kept, {}, [&](std::int32_t song) { return corpus[song].year.value_or(INT_MAX); });
  std::unordered_set<std::string_view> seen;
  std::erase_if(kept, [&](std::int32_t song) { return !seen.insert(corpus[song].family).second; });
  std::ranges::sort(kept);
  return kept;
}

void require_songs(const Corpus& corpus, std::size_t fewest, const std::string& analysis, const std::string& remedy) {
  const std::size_t distinct = group_values(corpus.all(&Song::family)).names.size();
  if (distinct >= fewest) return;
  throw InputError(
      fmt::format("too few songs for {}: it needs {}, and has {}{}", analysis, with_commas(fewest),
                  with_commas(distinct), distinct < corpus.size() ? " when a song's versions count once" : ""),
      remedy);
}

}  // namespace vl
