#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace vl {

using EditedRow = std::map<std::string, std::string>;

/// Reads a small CSV file that users edit, perhaps in a spreadsheet; no rows if it does not exist. Its columns must
/// be among `known`, and include the first of them. Throws InputError at any damaged row.
[[nodiscard]] std::vector<EditedRow> read_edited_table(const Path& path, const std::vector<std::string>& known);

}  // namespace vl
