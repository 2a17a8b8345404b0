#include "study/import/user_columns.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

constexpr std::size_t kMostColumns = 1000;

Type narrowest_type(std::string_view value) {
  // Codes such as 007, and digits beyond a double's, must stay text.
  if (value.size() > 1 && value[0] == '0' && value[1] != '.') return Type::text;
  if (value.find_first_not_of("-0123456789") == std::string_view::npos) {
    return value.size() < 16 && parse_number<std::int64_t>(value) ? Type::integer : Type::text;
  }
  const bool is_decimal =
      value.find('.') != std::string_view::npos && std::isfinite(parse_number<double>(value).value_or(NAN));
  return is_decimal ? Type::real : Type::text;
}

}  // namespace

void UserColumns::learn(const Row& row) {
  for (const auto& [name, value] : row.others) {
    const auto [place, is_new] = places_.try_emplace(name, schema_.size());
    if (is_new) schema_.push_back({.name = name, .type = Type::integer});
    Type& type = schema_[place->second].type;
    if (type == Type::text || value == "NA" || value == "NaN" || value == "nan") continue;
    if (const Type needed = narrowest_type(trim(value)); needed != Type::integer) type = needed;
  }
  if (schema_.size() > kMostColumns) {
    throw InputError(fmt::format("the inputs have over {} different columns", kMostColumns),
                     "Remove those that you do not need.");
  }
}

std::vector<std::string_view> UserColumns::values(const Row& row) const {
  std::vector<std::string_view> all(schema_.size());
  for (const auto& [name, value] : row.others) all[places_.at(name)] = value;
  return all;
}

Cell UserColumns::typed(std::size_t column, std::string_view value) const {
  if (schema_[column].type == Type::integer) return parse_number<std::int64_t>(trim(value));
  if (schema_[column].type == Type::real) return parse_number<double>(trim(value));
  return value;
}

}  // namespace vl
