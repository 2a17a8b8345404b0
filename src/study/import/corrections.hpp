#pragma once

#include <map>
#include <string>

#include "core/files.hpp"
#include "study/import/columns.hpp"
#include "table/table.hpp"
#include "text/lyrics.hpp"

namespace vl {

/// One song's row in the study's corrections.csv, and what `enrich` fetched for it. An empty field is left as imported.
struct Correction {
  /// 0 if it has no row there.
  std::size_t row = 0;
  bool exclude = false;
  ByRole<std::string> fields;
  /// These only fill gaps.
  ByRole<std::string> fetched;
  ByRole<std::string> fetched_from;

  /// The text that takes the place of imported lyrics with this status, if any.
  [[nodiscard]] const std::string& lyrics_for(Status imported) const {
    return fields[Role::lyrics].empty() && imported == Status::missing ? fetched[Role::lyrics] : fields[Role::lyrics];
  }
};

/// By song id. Throws InputError at a value that cannot be meant.
[[nodiscard]] std::map<std::string, Correction> read_corrections(const Path& path, const Path& enriched);

[[nodiscard]] const Schema& enriched_schema();
/// No rows if the file does not exist.
[[nodiscard]] Table read_enriched(const Path& path);

/// A file with the columns and no rows.
[[nodiscard]] std::string empty_corrections();

}  // namespace vl
