#pragma once

#include <arrow/result.h>
#include <arrow/table.h>

#include "table/table.hpp"

namespace vl {

[[nodiscard]] std::shared_ptr<arrow::Schema> to_arrow(const Schema& schema);
/// Those of the rows from `begin` to `end` that it has.
[[nodiscard]] arrow::Result<std::shared_ptr<arrow::Table>> to_arrow(const Table& table, std::size_t begin,
                                                                    std::size_t end);

}  // namespace vl
