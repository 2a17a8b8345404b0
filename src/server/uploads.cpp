#include "server/uploads.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/interface.hpp"
#include "core/error.hpp"
#include "study/import/columns.hpp"
#include "study/import/readers.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

constexpr std::size_t kRows = 5;
constexpr std::size_t kCellCharacters = 60;

struct Enough {};

std::string shortened(std::string_view cell) {
  std::size_t end = 0;
  for (std::size_t count = 0; count < kCellCharacters && end < cell.size(); ++count) next_character(cell, end);
  return collapse_spaces(cell.substr(0, end)) + (end < cell.size() ? "…" : "");
}

std::vector<Record> first_records(const Path& file, const std::string& encoding, const Columns& columns) {
  std::vector<Record> records;
  try {
    read_records({.name = file.filename(), .path = file, .input = file.filename()}, {.encoding = encoding}, columns,
                 [&](Record record) {
                   if (!record.set_aside && (records.empty() || *record.names == *records[0].names))
                     records.push_back(std::move(record));
                   if (records.size() == kRows) throw Enough();
                 });
  } catch (const Enough&) {
    return records;
  }
  if (records.empty())
    throw InputError(fmt::format("there are no songs in {}", file.filename().string()),
                     "Give a header row and a row per song.");
  return records;
}

}  // namespace

Path upload_file(const Study& study, const std::string& name) {
  const bool is_plain =
      std::ranges::none_of(name, [](unsigned char byte) { return byte < ' ' || byte == '/' || byte == '\\'; });
  if (name.empty() || name.size() > 200 || name.starts_with('.') || !is_plain ||
      find_invalid_utf8(name) != std::string::npos)
    throw InputError("the file's name cannot be used", "Give it a short one without slashes or a leading dot.");
  create_directories(study.folder() / ".uploads");
  return study.folder() / ".uploads" / name;
}

nlohmann::json preview(const Path& file, const std::string& encoding) {
  const Columns columns({});
  const std::vector<Record> records = first_records(file, encoding, columns);
  const std::vector<std::string>& names = *records[0].names;
  Table table;
  for (std::size_t i = 0; i < names.size(); ++i) {
    Column column({names[i]});
    for (const Record& record : records) column.add(shortened(record.values.at(i)));
    table.add_column(std::move(column));
  }
  nlohmann::json roles = nlohmann::json::object();
  const Layout layout = columns.find(names);
  for (const auto& [role, shown_as] : {std::pair{Role::genres, Role::genre}, {Role::released, Role::year}}) {
    if (const auto column = layout[role]; column && (role == Role::released || !layout[shown_as]))
      roles[role_name(shown_as)] = names[*column];
  }
  for (std::size_t r = 0; r < kRoles; ++r) {
    if (const auto column = layout.values.at(r)) roles.emplace(role_name(static_cast<Role>(r)), names[*column]);
  }
  return {{"roles", roles}, {"table", nlohmann::json::parse(table_json({.name = "preview"}, table, table.rows()))}};
}

}  // namespace vl
