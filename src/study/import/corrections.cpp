#include "study/import/corrections.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "study/import/cells.hpp"
#include "study/import/edited_table.hpp"
#include "study/import/row.hpp"
#include "table/parquet.hpp"

namespace vl {
namespace {

constexpr std::array kCorrectable{Role::title,    Role::artist,      Role::year,  Role::genre,
                                  Role::language, Role::is_explicit, Role::lyrics};

std::vector<std::string> column_names() {
  std::vector<std::string> names{"id", "exclude"};
  for (const Role role : kCorrectable) names.emplace_back(role_name(role));
  names.emplace_back("comment");
  return names;
}

}  // namespace

std::string empty_corrections() { return "\xEF\xBB\xBF" + join(column_names(), ",") + "\n"; }

const Schema& enriched_schema() {
  static const Schema schema{{"id"},
                             {"title"},
                             {"artist"},
                             {"field", Type::text, "genres, explicit or lyrics."},
                             {"source", Type::text, "The service."},
                             {"note", Type::text, "Why there is no value, or what to know about it."},
                             {"value"}};
  return schema;
}

Table read_enriched(const Path& path) { return exists(path) ? read_parquet(path) : Table(enriched_schema()); }

std::map<std::string, Correction> read_corrections(const Path& path, const Path& enriched) {
  std::map<std::string, Correction> corrections;
  const Table fetched = read_enriched(enriched);
  for (std::size_t row = 0; row < fetched.rows(); ++row) {
    for (const Role role : {Role::genres, Role::is_explicit, Role::lyrics}) {
      if (fetched["field"][row].text() != role_name(role) || fetched["value"][row].is_null()) continue;
      Correction& correction = corrections[fetched["id"][row].to_string()];
      correction.fetched[role] = fetched["value"][row].text();
      correction.fetched_from[role] = fetched["source"][row].text();
    }
  }
  std::size_t number = 0;
  for (EditedRow& row : read_edited_table(path, column_names())) {
    ++number;
    const auto check = [&](const std::string& name, bool valid, const char* remedy) {
      if (!valid)
        throw InputError(fmt::format("in row {} of {}, {} cannot be \"{}\"", number, path.string(), name, row[name]),
                         remedy);
    };
    check("id", !row["id"].empty(), "Give the song's id, as the songs table has it.");
    check("year", row["year"].empty() || year_in(row["year"]), "Give a year in four digits.");
    for (const char* flag : {"exclude", "explicit"})
      check(flag, row[flag].empty() || parse_flag(row[flag]).has_value(), "Give yes or no.");
    Correction& correction = corrections[plain_id(row["id"])];
    correction.row = number;
    correction.exclude = parse_flag(row["exclude"]).value_or(correction.exclude);
    for (const Role role : kCorrectable) {
      if (const std::string& value = row[std::string(role_name(role))]; !value.empty()) correction.fields[role] = value;
    }
  }
  return corrections;
}

}  // namespace vl
