#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "study/import/row.hpp"
#include "table/table.hpp"

namespace vl {

/// The user's other columns over all rows, in order of first appearance, with the narrowest type that loses nothing.
class UserColumns {
 public:
  void learn(const Row& row);

  [[nodiscard]] const Schema& schema() const { return schema_; }
  /// Each column's value in the row, empty where it has none.
  [[nodiscard]] std::vector<std::string_view> values(const Row& row) const;
  /// The value as its column's type.
  [[nodiscard]] Cell typed(std::size_t column, std::string_view value) const;

 private:
  Schema schema_;
  std::unordered_map<std::string, std::size_t> places_;
};

}  // namespace vl
