#pragma once

#include <span>
#include <string>
#include <vector>

#include "study/import/row.hpp"
#include "study/import/user_columns.hpp"
#include "table/table.hpp"

// The tables import.sources and import.rows: everything that was imported, as it came. The songs are made from
// them again whenever an import, a correction or the genre map changes something.
namespace vl {

struct StoredSource {
  std::string name;
  std::string path;
  std::string input;
  /// Empty once a later version of the file has been imported.
  std::string digest;
  int round = 0;
};

[[nodiscard]] const Schema& sources_schema();
[[nodiscard]] Table sources_table(std::span<const StoredSource> sources);
[[nodiscard]] std::vector<StoredSource> read_sources(const Path& path);

[[nodiscard]] Schema rows_schema(const UserColumns& columns);
void add_stored_row(Table& table, const Row& row, std::string_view song, std::string_view source,
                    const UserColumns& columns);
void read_stored_rows(const Path& path, const RowSink& sink);

}  // namespace vl
