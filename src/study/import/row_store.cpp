#include "study/import/row_store.hpp"

#include "table/parquet.hpp"

namespace vl {
namespace {

enum Place : std::uint8_t { kSong, kSource, kSourceIndex, kNumber, kNote, kSetAside, kHasLyrics, kFields };
constexpr std::string_view kOther = "column.";

}  // namespace

const Schema& sources_schema() {
  static const Schema schema{
      {"source", Type::text, "The file, as it was named."},
      {"path", Type::text, "Where it was."},
      {"input", Type::text, "The file or folder given on the command line."},
      {"digest", Type::text, "Of its content and the import options. Empty once a later version came."},
      {"round", Type::integer, "Which import brought it, from 1."}};
  return schema;
}

Table sources_table(std::span<const StoredSource> sources) {
  Table table(sources_schema());
  for (const StoredSource& source : sources)
    table.add_row({source.name, source.path, source.input, source.digest, source.round});
  return table;
}

std::vector<StoredSource> read_sources(const Path& path) {
  const Table table = read_parquet(path);
  std::vector<StoredSource> sources;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto cell = [&](std::size_t column) { return table.columns().at(column)[row]; };
    sources.push_back({cell(0).to_string(), cell(1).to_string(), cell(2).to_string(), cell(3).to_string(),
                       static_cast<int>(cell(4).integer())});
  }
  return sources;
}

Schema rows_schema(const UserColumns& columns) {
  Schema schema{{"id", Type::text, "The song that the row became or joined."},
                {"source", Type::text, "Its file."},
                {"source_index", Type::integer, "That file's row in import.sources, from 0."},
                {"row", Type::integer, "Its place among that file's rows of data, from 1."},
                {"note", Type::text, "What the reader mended, or could not."},
                {"set_aside", Type::flag, "If so, raw_lyrics holds the whole row."},
                {"has_lyrics_column", Type::flag, "False in a track list or a table of metadata."}};
  for (std::size_t r = 0; r < kRoles; ++r)
    schema.push_back({"raw_" + std::string(role_name(static_cast<Role>(r))), Type::text, "As given."});
  for (const ColumnSpec& column : columns.schema()) schema.push_back({std::string(kOther) + column.name});
  return schema;
}

void add_stored_row(Table& table, const Row& row, std::string_view song, std::string_view source,
                    const UserColumns& columns) {
  std::vector<Cell> cells{song, source, row.source, row.number, row.note, row.set_aside, row.has_lyrics_column};
  cells.insert(cells.end(), row.fields.values.begin(), row.fields.values.end());
  for (const std::string_view value : columns.values(row)) cells.emplace_back(value);
  table.add_row(cells);
}

void read_stored_rows(const Path& path, const RowSink& sink) {
  scan_parquet(path, [&](const Table& batch) {
    const auto& columns = batch.columns();
    std::vector<Row> rows;
    for (std::size_t i = 0; i < batch.rows(); ++i) {
      Row& row = rows.emplace_back(Row{.source = static_cast<std::size_t>(columns.at(kSourceIndex)[i].integer()),
                                       .number = static_cast<std::size_t>(columns.at(kNumber)[i].integer()),
                                       .note = columns.at(kNote)[i].to_string(),
                                       .set_aside = columns.at(kSetAside)[i].flag(),
                                       .has_lyrics_column = columns.at(kHasLyrics)[i].flag()});
      for (std::size_t r = 0; r < kRoles; ++r) row.fields.values.at(r) = columns.at(kFields + r)[i].text();
      for (const Column& column : std::span(columns).subspan(kFields + kRoles)) {
        if (!column[i].is_null()) row.others.emplace_back(column.name().substr(kOther.size()), column[i].text());
      }
    }
    sink(rows);
  });
}

}  // namespace vl
