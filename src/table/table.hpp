#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace vl {

enum class Type : std::uint8_t { text, integer, real, flag };

/// A value on its way into or out of a table. Text is a view. Empty text and numbers that are not finite are null.
class Cell {
 public:
  // Implicit, so that a row can be written as a list of values.
  // NOLINTBEGIN(google-explicit-constructor)
  Cell() = default;
  Cell(std::nullopt_t /*null*/) {}
  Cell(bool value) : value_(value) {}
  template <std::integral T>
  Cell(T value) : value_(static_cast<std::int64_t>(value)) {}
  Cell(double value);
  Cell(std::string_view value);
  Cell(const std::string& value) : Cell(std::string_view(value)) {}
  Cell(const char* value) : Cell(std::string_view(value)) {}
  template <class T>
  Cell(const std::optional<T>& value) : Cell(value ? Cell(*value) : Cell()) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] bool is_null() const { return value_.index() == 0; }
  /// Each of these is the cell's own value if it has that type, and else empty, zero or false.
  [[nodiscard]] std::string_view text() const { return get<std::string_view>(); }
  [[nodiscard]] std::int64_t integer() const { return get<std::int64_t>(); }
  [[nodiscard]] bool flag() const { return get<bool>(); }
  /// An integer or a real.
  [[nodiscard]] std::optional<double> number() const;
  /// Any value in full; null is empty.
  [[nodiscard]] std::string to_string() const;

 private:
  template <class T>
  [[nodiscard]] T get() const {
    const T* value = std::get_if<T>(&value_);
    return value == nullptr ? T() : *value;
  }
  std::variant<std::monostate, std::string_view, std::int64_t, double, bool> value_;
};

struct ColumnSpec {
  std::string name;
  Type type = Type::text;
  /// For the reference.
  std::string help;
};
using Schema = std::vector<ColumnSpec>;

class Column {
 public:
  explicit Column(ColumnSpec spec) : spec_(std::move(spec)) {}

  [[nodiscard]] const ColumnSpec& spec() const { return spec_; }
  [[nodiscard]] const std::string& name() const { return spec_.name; }
  [[nodiscard]] Type type() const { return spec_.type; }
  [[nodiscard]] std::size_t size() const { return present_.size(); }
  [[nodiscard]] Cell operator[](std::size_t row) const;
  void add(const Cell& cell);

 private:
  ColumnSpec spec_;
  std::vector<bool> present_;
  /// A number's bits, or where a text ends.
  std::vector<std::int64_t> slots_;
  std::string text_;
};

class Table {
 public:
  Table() = default;
  explicit Table(const Schema& schema);

  [[nodiscard]] std::size_t rows() const { return columns_.empty() ? 0 : columns_.front().size(); }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] Schema schema() const;
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] const Column* find(std::string_view name) const;
  /// Throws InputError when there is no such column.
  [[nodiscard]] const Column& operator[](std::string_view name) const;

  void add_row(std::span<const Cell> cells);
  void add_row(std::initializer_list<Cell> cells) { add_row(std::span(cells.begin(), cells.size())); }
  void add_column(Column column) { columns_.push_back(std::move(column)); }
  /// Adds these rows of a table with the same columns.
  void append(const Table& other, std::span<const std::int32_t> rows);

  [[nodiscard]] Table with_rows(std::span<const std::int32_t> rows) const;
  [[nodiscard]] Table with_columns(std::span<const std::string> names) const;

 private:
  std::vector<Column> columns_;
};

}  // namespace vl
