#include <fmt/format.h>
#include <re2/re2.h>
#include <zip.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "study/import/cells.hpp"
#include "study/import/columns.hpp"
#include "study/import/readers.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

constexpr std::size_t kLargestPart = 1U << 30;
constexpr std::size_t kMostColumns = 16384;
using Cells = std::vector<std::string>;

/// Some writers give every element a namespace prefix.
bool is_named(pugi::xml_node node, std::string_view name) {
  const std::string_view full = node.name();
  return full.substr(full.find(':') + 1) == name;
}

std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node node : parent) {
    if (is_named(node, name)) found.push_back(node);
  }
  return found;
}

pugi::xml_node child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node node) { return is_named(node, name); });
}

/// A string, whole or in styled runs. Characters that XML cannot hold are written as _x000D_.
std::string string_of(pugi::xml_node item) {
  static const RE2 escape("_x(00[01][0-9A-F])_");
  std::string text = child(item, "t").text().get();
  for (const pugi::xml_node run : children(item, "r")) text += child(run, "t").text().get();
  if (text.find("_x00") != std::string::npos) {
    text = replace_all(replace_all(text, "_x000D_", "\r"), "_x000A_", "\n");
    RE2::GlobalReplace(&text, escape, " ");
  }
  return text;
}

class Workbook {
 public:
  explicit Workbook(const Source& source)
      : name_(source.name), archive_(zip_open(source.path.c_str(), ZIP_RDONLY, nullptr), zip_discard) {
    if (!archive_) refuse("it is not an xlsx workbook, or has a password");
    const pugi::xml_document strings = part("xl/sharedStrings.xml");
    for (const pugi::xml_node item : children(strings.document_element(), "si")) strings_.push_back(string_of(item));
    read_styles();
    std::map<std::string, std::string> targets;
    const pugi::xml_document links = part("xl/_rels/workbook.xml.rels");
    for (const pugi::xml_node link : links.document_element())
      targets[link.attribute("Id").value()] = link.attribute("Target").value();
    const pugi::xml_document book = part("xl/workbook.xml");
    counts_from_1904_ = child(book.document_element(), "workbookPr").attribute("date1904").as_bool();
    for (const pugi::xml_node sheet : children(child(book.document_element(), "sheets"), "sheet")) {
      const auto id =
          sheet.find_attribute([](pugi::xml_attribute a) { return std::string_view(a.name()).ends_with(":id"); });
      const std::string& target = targets[id.value()];
      sheets_.push_back({sheet.attribute("name").value(), target.starts_with('/') ? target.substr(1) : "xl/" + target,
                         std::string_view(sheet.attribute("state").as_string("visible")) == "visible"});
    }
    if (sheets_.empty()) refuse("it has no sheets");
  }

  struct Sheet {
    std::string name;
    std::string part;
    bool visible = true;
  };
  [[nodiscard]] const std::vector<Sheet>& sheets() const { return sheets_; }

  /// Without the empty ones.
  [[nodiscard]] std::vector<Cells> rows(const Sheet& sheet) const {
    const pugi::xml_document document = part(sheet.part);
    std::vector<Cells> all;
    for (const pugi::xml_node row : children(child(document.document_element(), "sheetData"), "row")) {
      Cells cells;
      std::size_t next = 0;
      for (const pugi::xml_node cell : children(row, "c")) {
        const std::size_t column = column_of(cell.attribute("r").value()).value_or(next);
        next = column + 1;
        std::string text = value_of(cell);
        if (trim(text).empty()) continue;
        if (find_invalid_utf8(text) != std::string::npos || column >= kMostColumns) refuse("a cell is damaged");
        cells.resize(std::max(cells.size(), next));
        cells[column] = std::move(text);
      }
      if (!cells.empty()) all.push_back(std::move(cells));
    }
    return all;
  }

 private:
  [[noreturn]] void refuse(const std::string& reason) const {
    throw InputError(fmt::format("cannot read {}: {}", name_, reason),
                     "Open it in a spreadsheet and save it again, as xlsx or CSV.");
  }

  /// Empty when the workbook has no such part.
  [[nodiscard]] pugi::xml_document part(const std::string& name) const {
    pugi::xml_document document;
    zip_stat_t status;
    if (zip_stat(archive_.get(), name.c_str(), ZIP_FL_NOCASE, &status) != 0) return document;
    if (status.size > kLargestPart) refuse("a sheet unpacks to over 1 GB");
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive_.get(), status.index, 0),
                                                                  zip_fclose);
    std::string bytes(status.size + 1, '\0');  // Reading past the end makes libzip check the CRC.
    if (!file || zip_fread(file.get(), bytes.data(), bytes.size()) != static_cast<zip_int64_t>(status.size) ||
        !document.load_buffer(bytes.data(), status.size, pugi::parse_default | pugi::parse_ws_pcdata_single)) {
      refuse(name + " is damaged");
    }
    return document;
  }

  /// A date is a number that only its style tells apart.
  void read_styles() {
    static const RE2 literal(R"("[^"]*"|\[[^\]]*\]|\\.)");
    const pugi::xml_document styles = part("xl/styles.xml");
    std::map<int, std::string> formats{{14, "y"}, {15, "y"}, {16, "d"}, {17, "y"}, {22, "y"}};
    for (const pugi::xml_node format : child(styles.document_element(), "numFmts")) {
      std::string& code = formats[format.attribute("numFmtId").as_int()] = format.attribute("formatCode").value();
      RE2::GlobalReplace(&code, literal, "");
    }
    for (const pugi::xml_node style : children(child(styles.document_element(), "cellXfs"), "xf")) {
      is_date_.push_back(formats[style.attribute("numFmtId").as_int()].find_first_of("yYdD") != std::string::npos);
    }
  }

  static std::optional<std::size_t> column_of(std::string_view reference) {
    std::size_t number = 0;
    for (const char letter : reference.substr(0, 4)) {
      if (letter >= 'A' && letter <= 'Z') number = 26 * number + (letter - 'A' + 1);
    }
    return number == 0 ? std::nullopt : std::optional(number - 1);
  }

  [[nodiscard]] std::string value_of(pugi::xml_node cell) const {
    const std::string_view type = cell.attribute("t").value();
    const pugi::xml_text value = child(cell, "v").text();
    if (type == "inlineStr") return string_of(child(cell, "is"));
    if (value.empty() || type == "e") return "";
    if (type == "b") return value.as_bool() ? "true" : "false";
    if (type == "s") {
      if (value.as_ullong() >= strings_.size()) refuse("a cell is damaged");
      return strings_[value.as_ullong()];
    }
    const auto number = parse_number<double>(value.get());
    if (type == "str" || !number) return value.get();
    const std::size_t style = cell.attribute("s").as_uint();
    const bool is_date = style < is_date_.size() && is_date_[style] && *number >= 0 && *number < 3e6;
    return is_date ? spreadsheet_date(static_cast<int>(*number) + (counts_from_1904_ ? 1462 : 0))
                   : fmt::format("{:.15g}", *number);
  }

  std::string name_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive_;
  std::vector<std::string> strings_;
  std::vector<bool> is_date_;
  std::vector<Sheet> sheets_;
  bool counts_from_1904_ = false;
};

}  // namespace

void read_workbook(const Source& source, const std::string& sheet, const Columns& columns, const RecordSink& sink) {
  const Workbook workbook(source);
  struct Found {
    std::vector<Cells> rows;
    std::size_t header = 0;
    /// 1 when it names songs. Sheets of notes and totals are passed over if any does.
    int merit = 0;
  };
  std::vector<Found> tables;
  std::vector<std::string> names;
  int best = 0;
  for (const Workbook::Sheet& one : workbook.sheets()) {
    names.push_back(one.name);
    if (sheet.empty() ? !one.visible : folded(sheet) != folded(one.name)) continue;
    Found table{.rows = workbook.rows(one)};
    if (table.rows.empty()) continue;
    table.header = columns.find_header(table.rows).value_or(0);
    const Layout layout = columns.find(table.rows[table.header]);
    table.merit =
        static_cast<int>(layout[Role::lyrics] || layout[Role::id] || (layout[Role::title] && layout[Role::artist]));
    best = std::max(best, table.merit);
    tables.push_back(std::move(table));
  }
  if (!sheet.empty() && tables.empty()) {
    throw InputError(fmt::format("{} has no sheet \"{}\" with rows", source.name, sheet),
                     fmt::format("Its sheets are {}.", join(names, ", ")));
  }
  for (Found& table : tables) {
    if (table.merit < best) continue;
    Cells& header = table.rows[table.header];
    header.resize(std::ranges::max_element(table.rows, {}, &Cells::size)->size());
    const Names shared = std::make_shared<Cells>(header);
    for (Cells& row : std::span(table.rows).subspan(table.header + 1)) {
      row.resize(header.size());
      sink({.names = shared, .values = std::move(row)});
    }
  }
}

}  // namespace vl
