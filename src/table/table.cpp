#include "table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "core/strings.hpp"

namespace vl {

Cell::Cell(double value) {
  if (std::isfinite(value)) value_ = value;
}

Cell::Cell(std::string_view value) {
  if (!value.empty()) value_ = value;
}

std::optional<double> Cell::number() const {
  if (std::holds_alternative<std::int64_t>(value_)) return static_cast<double>(integer());
  return std::holds_alternative<double>(value_) ? std::optional(get<double>()) : std::nullopt;
}

std::string Cell::to_string() const {
  return std::visit(
      []<class T>(const T& value) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return std::string();
        } else {
          return fmt::to_string(value);
        }
      },
      value_);
}

Cell Column::operator[](std::size_t row) const {
  if (!present_[row]) return {};
  const std::int64_t slot = slots_[row];
  switch (type()) {
    case Type::integer:
      return slot;
    case Type::real:
      return std::bit_cast<double>(slot);
    case Type::flag:
      return slot != 0;
    case Type::text:
      break;
  }
  const std::int64_t start = row == 0 ? 0 : slots_[row - 1];
  return std::string_view(text_).substr(start, slot - start);
}

void Column::add(const Cell& cell) {
  present_.push_back(!cell.is_null());
  switch (type()) {
    case Type::integer:
      slots_.push_back(cell.integer());
      break;
    case Type::real:
      slots_.push_back(std::bit_cast<std::int64_t>(cell.number().value_or(0)));
      break;
    case Type::flag:
      slots_.push_back(cell.flag() ? 1 : 0);
      break;
    case Type::text:
      text_ += cell.text().empty() ? std::string_view(cell.to_string()) : cell.text();
      slots_.push_back(std::ssize(text_));
  }
}

Table::Table(const Schema& schema) : columns_(schema.begin(), schema.end()) {}

Schema Table::schema() const {
  Schema specs;
  for (const Column& column : columns_) specs.push_back(column.spec());
  return specs;
}

std::vector<std::string> Table::names() const {
  std::vector<std::string> all;
  for (const Column& column : columns_) all.push_back(column.name());
  return all;
}

const Column* Table::find(std::string_view name) const {
  auto found = std::ranges::find(columns_, name, &Column::name);
  if (found == columns_.end()) {
    found =
        std::ranges::find(columns_, ascii_lower(name), [](const Column& column) { return ascii_lower(column.name()); });
  }
  return found == columns_.end() ? nullptr : &*found;
}

const Column& Table::operator[](std::string_view name) const {
  const Column* column = find(name);
  if (column == nullptr) {
    throw InputError(fmt::format("there is no column \"{}\"", name),
                     fmt::format("{}The columns are {}.", suggestion(name, names()), join(names(), ", ")));
  }
  return *column;
}

void Table::add_row(std::span<const Cell> cells) {
  if (cells.size() != columns_.size()) throw std::logic_error("a row does not match its table's columns");
  for (std::size_t i = 0; i < cells.size(); ++i) columns_[i].add(cells[i]);
}

void Table::append(const Table& other, std::span<const std::int32_t> rows) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    for (const std::int32_t row : rows) columns_[i].add(other.columns_.at(i)[row]);
  }
}

Table Table::with_rows(std::span<const std::int32_t> rows) const {
  Table result(schema());
  result.append(*this, rows);
  return result;
}

Table Table::with_columns(std::span<const std::string> names) const {
  Table result;
  for (const std::string& name : names) result.add_column((*this)[name]);
  return result;
}

}  // namespace vl
