#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/options.hpp"

namespace vl {

/// The tables of the corpus itself, as opposed to an analysis's.
[[nodiscard]] const std::vector<TableSpec>& corpus_tables();

/// Of the corpus's table or an analysis's. Throws InputError for an unknown name.
[[nodiscard]] TableSpec table_spec(const std::string& name);

/// The study's tables, with their sizes.
[[nodiscard]] Table list_tables(const Study& study, const std::string& run);

/// Hands over a table's rows in batches, at least one. In a table of songs, `options.where` may also name any column
/// of the songs table.
void scan_table(const Study& study, const std::string& name, const RunOptions& options,
                const std::function<void(const Table&)>& on_batch);

}  // namespace vl
