#include "table/print.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/strings.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

constexpr std::size_t kWidestText = 72;
constexpr std::size_t kWidestLyrics = 40;

struct Shown {
  std::string text;
  std::size_t width = 0;
};

Shown shown(std::string_view text, std::size_t widest) {
  Shown result;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    if (result.width + 1 >= widest && at < text.size()) return {result.text + "…", result.width + 1};
    // Control characters could move the cursor or recolour the terminal.
    append_character(result.text, character < ' ' || (character >= 0x7F && character <= 0x9F) ? ' ' : character);
    result.width += display_width(character);
  }
  return result;
}

Shown shown(const Column& column, std::size_t row) {
  const Cell cell = column[row];
  const std::size_t widest = column.name().ends_with("lyrics") ? kWidestLyrics : kWidestText;
  if (const auto number = cell.number(); number && column.type() == Type::real) {
    return shown(std::abs(*number) >= 1000 ? fmt::format("{:.0f}", *number) : fmt::format("{:.4g}", *number), widest);
  }
  return shown(cell.to_string(), widest);
}

void append_csv_text(std::string& out, std::string_view text) {
  const bool formula = !text.empty() && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos &&
                       !parse_number<double>(text);
  const bool quoted = text.find_first_of(",;\t\"\n\r") != std::string_view::npos;
  out.append(quoted ? "\"" : "").append(formula ? "'" : "");
  out.append(quoted ? replace_all(text, "\"", "\"\"") + '"' : std::string(text));
}

}  // namespace

Format format_named(std::string_view name) {
  if (name == "csv") return Format::csv;
  return name == "json" ? Format::json : Format::text;
}

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  for (const char byte : text) {
    if (byte == '"' || byte == '\\' || byte == '\n') {
      out.append({'\\', byte == '\n' ? 'n' : byte});
    } else if (static_cast<unsigned char>(byte) < ' ') {
      out += fmt::format("\\u{:04x}", static_cast<int>(byte));
    } else {
      out += byte;
    }
  }
  out += '"';
}

void append_json(std::string& out, const Cell& cell) {
  if (cell.text().empty()) {
    out += cell.is_null() ? "null" : cell.to_string();
  } else {
    append_json_string(out, cell.text());
  }
}

void TablePrinter::append_text(const Table& batch, std::string& out) {
  const auto& columns = batch.columns();
  const auto append_row = [&](const auto& cell_of) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const Shown cell = cell_of(columns[i]);
      const std::string padding(widths_[i] - std::min(widths_[i], cell.width), ' ');
      const bool numeric = columns[i].type() == Type::integer || columns[i].type() == Type::real;
      out += (numeric ? padding + cell.text : cell.text + padding) + "  ";
    }
    out.erase(out.find_last_not_of(' ') + 1).push_back('\n');
  };
  const auto heading = [](const Column& column) { return shown(column.name(), kWidestText); };
  if (!started_) {
    for (const Column& column : columns) {
      widths_.push_back(heading(column).width);
      for (std::size_t row = 0; row < batch.rows(); ++row)
        widths_.back() = std::max(widths_.back(), shown(column, row).width);
    }
    append_row(heading);
  }
  for (std::size_t row = 0; row < batch.rows(); ++row)
    append_row([&](const Column& column) { return shown(column, row); });
}

void TablePrinter::append_csv(const Table& batch, std::string& out) const {
  const auto append_row = [&](const auto& text_of) {
    for (const Column& column : batch.columns()) {
      append_csv_text(out, text_of(column));
      out += &column == &batch.columns().back() ? '\n' : ',';
    }
  };
  if (!started_) append_row([](const Column& column) { return column.name(); });
  for (std::size_t row = 0; row < batch.rows(); ++row)
    append_row([&](const Column& column) { return column[row].to_string(); });
}

void TablePrinter::append_objects(const Table& batch, std::string& out) const {
  for (std::size_t row = 0; row < batch.rows(); ++row) {
    out += rows_ + row == 0 ? "[\n{" : ",\n{";
    for (const Column& column : batch.columns()) {
      append_json_string(out, column.name());
      out += ": ";
      append_json(out, column[row]);
      out += &column == &batch.columns().back() ? "}" : ", ";
    }
  }
}

void TablePrinter::print(const Table& batch) {
  std::string out;
  if (format_ == Format::text) append_text(batch, out);
  if (format_ == Format::csv) append_csv(batch, out);
  if (format_ == Format::json) append_objects(batch, out);
  started_ = true;
  rows_ += batch.rows();
  write_(out);
}

void TablePrinter::finish() {
  if (format_ == Format::json) write_(rows_ == 0 ? "[]\n" : "\n]\n");
}

std::string printed(const Table& table, Format format) {
  std::string text;
  TablePrinter printer(format, [&](std::string_view piece) { text += piece; });
  printer.print(table);
  printer.finish();
  return text;
}

}  // namespace vl
