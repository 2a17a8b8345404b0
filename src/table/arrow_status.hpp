#pragma once

#include <arrow/result.h>
#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files.hpp"

namespace vl {

inline void check_read(const arrow::Status& status, const Path& path) {
  if (status.ok()) return;
  throw InputError(fmt::format("cannot read {}: {}", path.string(), status.message()),
                   "The file may be damaged or cut short. Get or make it again.");
}

template <class T>
T check_read(arrow::Result<T> result, const Path& path) {
  check_read(result.status(), path);
  return std::move(result).ValueUnsafe();
}

}  // namespace vl
