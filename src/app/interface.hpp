#pragma once

#include <string>

#include "app/options.hpp"

// What the interfaces are generated from.
namespace vl {

/// A field's help with its bounds, its default and the paper's value.
[[nodiscard]] std::string full_help(const Field& field);

/// JSON of the shared options, and of every command with its options.
[[nodiscard]] std::string interface_json();

/// JSON of a result's findings, methods, figures and tables. Throws InputError if it is absent or outdated.
[[nodiscard]] std::string result_json(const Study& study, const std::string& run, const std::string& analysis);

/// JSON of a table's name, help and links, and of its rows by column. They are the first of `all_rows`, if that is
/// known.
[[nodiscard]] std::string table_json(const TableSpec& spec, const Table& table, std::optional<std::size_t> all_rows);

}  // namespace vl
