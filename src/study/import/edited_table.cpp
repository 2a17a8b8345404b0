#include "study/import/edited_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/strings.hpp"
#include "study/import/columns.hpp"
#include "study/import/readers.hpp"
#include "study/import/text_input.hpp"
#include "text/unicode.hpp"

namespace vl {

std::vector<EditedRow> read_edited_table(const Path& path, const std::vector<std::string>& known) {
  std::vector<EditedRow> rows;
  if (!exists(path)) return rows;
  const auto add = [&](Record record) {
    if (record.set_aside)
      throw InputError(fmt::format("cannot read {}: {}", path.string(), record.note), "Mend the row.");
    EditedRow& row = rows.emplace_back();
    for (std::size_t i = 0; i < record.values.size(); ++i) {
      const std::string name = folded((*record.names)[i]);
      if (!name.empty() && std::ranges::find(known, name) == known.end()) {
        throw InputError(fmt::format("{} has a column \"{}\"", path.string(), name),
                         fmt::format("Its columns can be {}.", join(known, ", ")));
      }
      row[name] = trim(record.values[i]);
    }
    if (!row.contains(known.front()))
      throw InputError(fmt::format("{} has no column \"{}\"", path.string(), known.front()), "Add it.");
  };
  try {
    TextInput input({.name = path, .path = path}, "");
    const std::vector<std::string> first_column{"id=" + known.front(), "lyrics="};
    read_delimited(input, Columns(first_column), add);
  } catch (const EncodingError& error) {
    throw InputError(error.what(), "Save it as CSV in UTF-8.");
  }
  return rows;
}

}  // namespace vl
