#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vl {

struct CsvRow {
  std::vector<std::string> fields;
  /// In bytes, with its line ending.
  std::size_t length = 0;
  /// A quote stood alone inside a quoted field, or was never closed. The fields and length are then unreliable.
  bool stray_quote = false;

  [[nodiscard]] bool is_blank() const;
};

/// The first row of `text`, by RFC 4180, with any kind of line ending.
[[nodiscard]] CsvRow parse_csv_row(std::string_view text, char separator);

/// The first row of `text`, supposing that the quotes in column `lyrics` were never escaped, as scrapers often
/// leave them. The row ends where the next seems to start. Its fields are empty if they do not come to `columns`.
[[nodiscard]] CsvRow mend_csv_row(std::string_view text, char separator, std::size_t columns, std::size_t lyrics);

}  // namespace vl
