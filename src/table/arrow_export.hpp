#pragma once

#include <arrow/c/abi.h>

#include "table/table.hpp"

namespace vl {

/// Hands a copy of the table to any Arrow library. The receiver releases the stream.
void export_to_arrow(const Table& table, ArrowArrayStream* stream);

}  // namespace vl
