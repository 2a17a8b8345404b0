#include "table/condition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <compare>

#include "core/error.hpp"
#include "core/groups.hpp"
#include "core/strings.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

class Condition {
 public:
  Condition(const Table& table, std::string_view text) {
    const std::size_t start = text.find_first_of("=!<>");
    if (start != std::string_view::npos)
      relation_ = text.substr(start, text.substr(start + 1).starts_with('=') ? 2 : 1);
    if (relation_.empty() || relation_ == "!" || start == 0) {
      throw InputError(fmt::format("\"{}\" is not a condition", text),
                       "Write it as in genre=rap, 'year>=1990' or 'language!=en', in quotes if it has < or >.");
    }
    column_ = &table[column_of(text)];
    value_ = folded(text.substr(start + relation_.size()));
    if (value_.size() > 1 && (value_.front() == '"' || value_.front() == '\'') && value_.back() == value_.front()) {
      value_ = value_.substr(1, value_.size() - 2);
    }
    number_ = parse_number<double>(value_);
    const auto flag = parse_flag(value_);
    const bool is_flag = column_->type() == Type::flag;
    if (!value_.empty() && column_->type() != Type::text && !(is_flag ? flag.has_value() : number_.has_value())) {
      throw InputError(fmt::format("the column {} cannot be compared with \"{}\"", column_->name(), value_),
                       is_flag ? "Give true or false." : "Give a number.");
    }
    if (is_flag && flag) value_ = *flag ? "true" : "false";
  }

  [[nodiscard]] bool holds(std::size_t row) const {
    const std::partial_ordering order = compare((*column_)[row]);
    if (relation_ == "!=") return order != 0;
    return (order == 0 && relation_.ends_with('=')) || (order < 0 && relation_[0] == '<') ||
           (order > 0 && relation_[0] == '>');
  }

 private:
  [[nodiscard]] std::partial_ordering compare(const Cell& cell) const {
    if (cell.is_null() || value_.empty()) {
      return cell.is_null() && value_.empty() ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
    }
    if (const auto number = cell.number(); number && number_) return *number <=> *number_;
    const std::string text = folded(cell.to_string());
    if (column_->name() == "genres" && std::ranges::count(split(text, ';'), value_) > 0)
      return std::partial_ordering::equivalent;
    // A column of numbers is text when one of its cells is not a number.
    if (number_ && relation_.find_first_of("<>") != std::string::npos) {
      const auto number = parse_number<double>(text);
      return number ? *number <=> *number_ : std::partial_ordering::unordered;
    }
    return text <=> value_;
  }

  const Column* column_;
  std::string relation_;
  std::string value_;
  std::optional<double> number_;
};

}  // namespace

std::string_view column_of(std::string_view condition) {
  return trim(condition.substr(0, condition.find_first_of("=!<>")));
}

std::vector<std::int32_t> rows_where(const Table& table, std::span<const std::string> conditions) {
  std::vector<std::int32_t> rows = indices(table.rows());
  for (const std::string& text : conditions) {
    const Condition condition(table, text);
    std::erase_if(rows, [&](std::int32_t row) { return !condition.holds(row); });
  }
  return rows;
}

}  // namespace vl
