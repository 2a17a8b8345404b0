#include "study/import/csv.hpp"

#include <algorithm>
#include <array>

#include "core/strings.hpp"

namespace vl {
namespace {

constexpr auto kNowhere = std::string_view::npos;
/// Bounds the search for the end of a damaged row.
constexpr std::size_t kLongestMendedRow = 100000;

bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

std::size_t after_line_end(std::string_view text, std::size_t at) {
  return at >= text.size() ? text.size() : at + (text.substr(at, 2) == "\r\n" ? 2 : 1);
}

std::size_t after_spaces(std::string_view text, std::size_t at) {
  return std::min(text.size(), text.find_first_not_of(' ', at));
}

/// Reads the field at `at`, and stops on the separator or line ending after it. False at a stray quote.
bool read_field(std::string_view text, std::size_t& at, char separator, std::string& field) {
  const auto ends_field = [&](std::size_t i) {
    return i == text.size() || text[i] == separator || is_line_end(text[i]);
  };
  if (const std::size_t first = after_spaces(text, at); first == text.size() || text[first] != '"') {
    const std::size_t start = at;
    while (!ends_field(at)) ++at;
    field = text.substr(start, at - start);
    return true;
  }
  for (at = after_spaces(text, at) + 1;;) {
    const std::size_t quote = text.find('"', at);
    if (quote == kNowhere) return false;
    field += text.substr(at, quote - at);
    if (text.substr(quote, 2) != "\"\"") {
      at = after_spaces(text, quote + 1);
      return ends_field(at);
    }
    field += '"';
    at = quote + 2;
  }
}

/// Reads `count` fields that each end in a separator, and returns where the next starts.
std::optional<std::size_t> read_leading(std::string_view text, char separator, std::size_t count,
                                        std::vector<std::string>& fields) {
  std::size_t at = 0;
  for (std::size_t i = 0; i < count; ++i, ++at) {
    if (!read_field(text, at, separator, fields.emplace_back()) || at == text.size() || text[at] != separator)
      return std::nullopt;
  }
  return at;
}

/// Splits `rest` into the lyrics, within their quotes, and `trailing` more fields.
std::vector<std::string> split_tail(std::string_view rest, char separator, std::size_t trailing) {
  rest = rest.substr(0, rest.find_last_not_of("\r\n ") + 1);
  const std::array closing{'"', separator};
  const std::string_view mark(closing.data(), trailing == 0 ? 1 : 2);
  constexpr int kTries = 64;
  std::size_t end = rest.size();
  for (int tries = 0; tries < kTries && end > 0 && (end = rest.rfind(mark, end - 1)) != kNowhere; ++tries) {
    const std::string_view tail = rest.substr(end + mark.size());
    CsvRow row = trailing == 0 ? CsvRow() : parse_csv_row(tail, separator);
    if (row.stray_quote || row.fields.size() != trailing || row.length != tail.size()) continue;
    row.fields.insert(row.fields.begin(), replace_all(rest.substr(0, end), "\\\"", "\""));
    return row.fields;
  }
  return {};
}

}  // namespace

bool CsvRow::is_blank() const {
  return !stray_quote && std::ranges::all_of(fields, [](const std::string& field) { return trim(field).empty(); });
}

CsvRow parse_csv_row(std::string_view text, char separator) {
  CsvRow row;
  for (std::size_t at = 0;; ++at) {
    row.stray_quote = !read_field(text, at, separator, row.fields.emplace_back());
    if (row.stray_quote || at == text.size() || text[at] != separator) {
      row.length = after_line_end(text, row.stray_quote ? text.find_first_of("\r\n", at) : at);
      return row;
    }
  }
}

CsvRow mend_csv_row(std::string_view text, char separator, std::size_t columns, std::size_t lyrics) {
  const std::size_t first_line = after_line_end(text, text.find_first_of("\r\n"));
  const bool is_whole = text.size() <= kLongestMendedRow;
  text = text.substr(0, kLongestMendedRow);
  const auto quoted_lyrics_at = [&](std::string_view from, std::vector<std::string>& fields) {
    const auto start = read_leading(from, separator, lyrics, fields);
    return start && from.substr(*start).starts_with('"') ? start : std::nullopt;
  };
  CsvRow row;
  const auto start = quoted_lyrics_at(text, row.fields);
  const std::size_t body = start ? *start + 1 : 0;
  for (std::size_t end = body; end < text.size();) {
    end = after_line_end(text, text.find_first_of("\r\n", end));
    const std::string_view next = text.substr(end);
    if (!next.empty() && is_line_end(next.front())) continue;
    const auto tail =
        start ? split_tail(text.substr(body, end - body), separator, columns - lyrics - 1) : std::vector<std::string>();
    std::vector<std::string> ignored;
    bool at_next_row = next.empty() ? is_whole : lyrics > 0 && quoted_lyrics_at(next, ignored).has_value();
    if (!at_next_row && (!tail.empty() || !start)) {
      const CsvRow following = parse_csv_row(next, separator);
      at_next_row = !following.stray_quote && following.fields.size() == columns;
    }
    if (!at_next_row) continue;
    if (tail.empty()) return {.length = end};
    row.fields.insert(row.fields.end(), tail.begin(), tail.end());
    row.length = end;
    return row;
  }
  return {.length = first_line};
}

}  // namespace vl
