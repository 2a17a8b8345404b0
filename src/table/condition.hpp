#pragma once

#include <span>
#include <string>
#include <vector>

#include "table/table.hpp"

namespace vl {

/// The rows that meet every condition, such as genre=rap, year>=1990 or language!=en.
///
/// Text is compared without regard to case. An empty cell equals only an empty value, and is neither less nor
/// greater than anything. Throws InputError for a condition that does not fit the table.
[[nodiscard]] std::vector<std::int32_t> rows_where(const Table& table, std::span<const std::string> conditions);

/// The name that a condition starts with.
[[nodiscard]] std::string_view column_of(std::string_view condition);

}  // namespace vl
