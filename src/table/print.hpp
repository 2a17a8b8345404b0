#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "table/table.hpp"

namespace vl {

enum class Format : std::uint8_t { text, csv, json };

/// Excel needs it before a CSV file to read UTF-8.
inline constexpr std::string_view kExcelMark = "\xEF\xBB\xBF";

[[nodiscard]] Format format_named(std::string_view name);

/// Prints a table that arrives in batches.
///
/// Text is aligned and shortened for reading. CSV and JSON are exact, except that in CSV an apostrophe goes before
/// any text that a spreadsheet would run as a formula.
class TablePrinter {
 public:
  TablePrinter(Format format, std::function<void(std::string_view)> write)
      : format_(format), write_(std::move(write)) {}

  void print(const Table& batch);
  void finish();

 private:
  void append_text(const Table& batch, std::string& out);
  void append_csv(const Table& batch, std::string& out) const;
  void append_objects(const Table& batch, std::string& out) const;

  Format format_;
  std::function<void(std::string_view)> write_;
  bool started_ = false;
  std::size_t rows_ = 0;
  std::vector<std::size_t> widths_;
};

[[nodiscard]] std::string printed(const Table& table, Format format);

/// As a JSON string, with its quotes.
void append_json_string(std::string& out, std::string_view text);
void append_json(std::string& out, const Cell& cell);

}  // namespace vl
