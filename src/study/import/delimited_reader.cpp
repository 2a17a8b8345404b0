#include <fmt/format.h>

#include <algorithm>

#include "core/strings.hpp"
#include "study/import/columns.hpp"
#include "study/import/csv.hpp"
#include "study/import/readers.hpp"
#include "study/import/text_input.hpp"

namespace vl {
namespace {

struct Header {
  char separator = ',';
  std::vector<std::string> names;
  /// Where the first row of data starts.
  std::size_t end = 0;
  Layout layout;

  [[nodiscard]] auto known_columns() const {
    return std::ranges::count_if(layout.values, [](const auto& column) { return column.has_value(); });
  }
};

/// The likeliest of the first rows, past any title above it, under the likeliest separator.
Header find_header(std::string_view text, const Columns& columns) {
  Header best;
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<std::vector<std::string>> rows;
    std::vector<std::size_t> ends;
    for (std::size_t at = 0; at < text.size() && rows.size() < kHeaderRows;) {
      CsvRow row = parse_csv_row(text.substr(at), separator);
      at += row.length;
      if (row.is_blank()) continue;
      rows.push_back(std::move(row.fields));
      ends.push_back(at);
    }
    if (rows.empty()) break;
    const std::size_t index = columns.find_header(rows).value_or(0);
    const Header header{
        .separator = separator, .names = rows[index], .end = ends[index], .layout = columns.find(rows[index])};
    if (best.names.empty() ||
        std::pair(header.known_columns(), best.end) > std::pair(best.known_columns(), header.end) ||
        (header.known_columns() == best.known_columns() && header.end == best.end &&
         header.names.size() > best.names.size())) {
      best = header;
    }
  }
  return best;
}

/// Spreadsheets add empty cells at the end of a row, and some writers leave them off.
bool fit_width(std::vector<std::string>& fields, const Header& header) {
  const std::size_t width = header.names.size();
  while (fields.size() > width && trim(fields.back()).empty()) fields.pop_back();
  const std::size_t needed = std::min(width, header.layout[Role::lyrics].value_or(1) + 1);
  if (fields.size() > width || fields.size() < needed) return false;
  fields.resize(width);
  return true;
}

}  // namespace

bool looks_delimited(std::string_view text, const Columns& columns) {
  const Header header = find_header(text, columns);
  const auto& layout = header.layout;
  return header.known_columns() >= 2 && (layout[Role::lyrics] || (layout[Role::title] && layout[Role::artist]));
}

void read_delimited(TextInput& input, const Columns& columns, const RecordSink& sink) {
  const Header header = find_header(input.peek(1 << 20).substr(0, 1 << 20), columns);
  const Names names = std::make_shared<std::vector<std::string>>(header.names);
  const auto lyrics = header.layout[Role::lyrics];
  input.skip(header.end);
  for (;;) {
    const std::string_view text = input.peek(kLongestRecord + 1).substr(0, kLongestRecord + 1);
    if (text.empty()) return;
    CsvRow row = parse_csv_row(text, header.separator);
    if (row.length > kLongestRecord) input.refuse_length();
    // Joined files repeat their header.
    if (row.is_blank() || row.fields == header.names) {
      input.skip(row.length);
      continue;
    }
    Record record{.names = names};
    const std::size_t found = row.fields.size();
    if (row.stray_quote || !fit_width(row.fields, header)) {
      const bool has_quotes = text.substr(0, row.length).find('"') != std::string_view::npos;
      CsvRow mended = has_quotes && lyrics ? mend_csv_row(text, header.separator, names->size(), *lyrics) : CsvRow();
      record.set_aside = mended.fields.empty();
      if (!record.set_aside) {
        record.note =
            fmt::format("line {}: quotes in the lyrics were not escaped, and were read as text", input.line());
      } else if (row.stray_quote) {
        record.note = fmt::format("line {}: a quote is not closed or not escaped", input.line());
      } else {
        record.note =
            fmt::format("line {}: {}, where the header has {}", input.line(), counted(found, "cell"), names->size());
      }
      if (mended.length > 0 && (row.stray_quote || !record.set_aside)) row = std::move(mended);
    }
    if (record.set_aside) row.fields = {std::string(trim(text.substr(0, row.length)))};
    record.values = std::move(row.fields);
    input.skip(row.length);
    sink(std::move(record));
  }
}

}  // namespace vl
