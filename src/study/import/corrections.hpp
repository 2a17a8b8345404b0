#pragma once

#include <map>
#include <string>

#include "core/files.hpp"
#include "study/import/columns.hpp"

namespace vl {

/// One song's row in the study's corrections.csv. An empty field is left as imported.
struct Correction {
  std::size_t row = 0;
  bool exclude = false;
  ByRole<std::string> fields;
};

/// By song id. Throws InputError at a value that cannot be meant.
[[nodiscard]] std::map<std::string, Correction> read_corrections(const Path& path);

/// A file with the columns and no rows.
[[nodiscard]] std::string empty_corrections();

}  // namespace vl
