#include "study/import/cells.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <chrono>
#include <set>

#include "core/strings.hpp"
#include "text/markup.hpp"
#include "text/unicode.hpp"

namespace vl {

std::string spreadsheet_date(int days) {
  using namespace std::chrono_literals;
  const std::chrono::year_month_day date = std::chrono::sys_days(1899y / 12 / 30) + std::chrono::days(days);
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

std::optional<int> year_in(std::string_view date) {
  static const RE2 compact(R"((1\d{3}|20\d\d)(?:0\d|1[0-2])(?:[0-3]\d)?(?:T.*|\.0+)?)");
  static const RE2 grouped(R"(([12])(?:[,.' ’]|\x{A0}|\x{202F})(\d{3})(?:[.,]0+)?)");
  static const RE2 day_number(R"(([1-6]\d{4})(?:\.\d+)?)");
  static const RE2 anywhere(R"((?:^|[^\d:+])(1\d{3}|20\d\d)(?:$|\D))");
  date = trim(date);
  int year = 0;
  if (int rest = 0; RE2::FullMatch(date, grouped, &year, &rest)) return year_in(std::to_string(1000 * year + rest));
  if (int days = 0; RE2::FullMatch(date, day_number, &days)) return year_in(spreadsheet_date(days));
  if (RE2::FullMatch(date, compact, &year) || RE2::PartialMatch(date, anywhere, &year)) return year;
  return std::nullopt;
}

bool is_unknown(std::string_view cell) {
  static const std::set<std::string_view> marks{"",    "-",   "--",   "–",    "—",   "?",    "na",      "n/a", "#n/a",
                                                "nan", "nat", "null", "none", "\\n", "<na>", "unknown", "[]",  "{}"};
  cell = trim(cell);
  return cell.size() < 8 && marks.contains(ascii_lower(cell));
}

std::optional<bool> parse_explicit(std::string_view cell) {
  const std::string word = ascii_lower(trim(cell));
  if (word == "explicit" || word == "e") return true;
  if (word == "clean" || word == "cleaned" || word == "notexplicit" || word == "not explicit" || word == "non-explicit")
    return false;
  return parse_flag(word);
}

std::string plain_name(std::string_view cell) { return composed(collapse_spaces(decode_entities(cell))); }

std::string plain_id(std::string_view cell) {
  std::string id = is_unknown(cell) ? "" : collapse_spaces(cell);
  if (id.ends_with(".0") && parse_number<long>(id.substr(0, id.size() - 2))) id.resize(id.size() - 2);
  return id;
}

}  // namespace vl
