#include "study/import/readers.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <map>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "study/import/columns.hpp"
#include "study/import/text_input.hpp"
#include "table/parquet.hpp"
#include "text/markup.hpp"
#include "text/timed_lyrics.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

void read_table(const Source& source, const RecordSink& sink) {
  scan_parquet(source.path, [&](const Table& batch) {
    const Names names = std::make_shared<std::vector<std::string>>(batch.names());
    for (std::size_t row = 0; row < batch.rows(); ++row) {
      Record record{.names = names};
      for (const Column& column : batch.columns()) {
        record.values.push_back(column[row].to_string());
        // Such as a thumbnail.
        if (find_invalid_utf8(record.values.back()) != std::string::npos) {
          record.values.back().clear();
          record.note = fmt::format("the column {} is not text, and was left out", column.name());
        }
      }
      sink(std::move(record));
    }
  });
}

/// A file that is one song. Its tags, else its name ("Artist - Title") and its folder, say which.
void read_song(TextInput& input, const Source& source, const RecordSink& sink) {
  static const Names names =
      std::make_shared<std::vector<std::string>>(std::vector<std::string>{"title", "artist", "album", "lyrics"});
  static const RE2 track_number(R"(^(?:0\d|\d{1,2}(?:\.| -)) +)");
  std::string text(input.peek(kLongestRecord + 1));
  if (text.size() > kLongestRecord) input.refuse_length();
  std::string title = source.bytes ? "" : source.plain_name().stem().string();
  std::string artist = source.subfolder;
  RE2::Replace(&title, track_number, "");
  if (const auto dash = title.find(" - ");
      dash != std::string::npos && (artist.empty() || folded(artist) == folded(title.substr(0, dash)))) {
    artist = title.substr(0, dash);
    title.erase(0, dash + 3);
  }
  auto tags = parse_lrc(plain_text(text)).value_or(TimedLyrics()).tags;
  sink({.names = names,
        .values = {tags["ti"].empty() ? title : tags["ti"], tags["ar"].empty() ? artist : tags["ar"], tags["al"],
                   std::move(text)}});
}

Kind kind_by_content(std::string_view start, const Columns& columns) {
  static const RE2 json(R"(^\s*(?:\[\s*)?\{\s*")");
  if (RE2::PartialMatch(start, json)) return Kind::json;
  return looks_delimited(start, columns) ? Kind::delimited : Kind::text;
}

}  // namespace

Kind kind_by_name(const Source& source) {
  using enum Kind;
  static const std::map<std::string, Kind> kinds{
      {".csv", delimited},     {".tsv", delimited}, {".tab", delimited}, {".json", json},       {".jsonl", json_lines},
      {".ndjson", json_lines}, {".xlsx", workbook}, {".xlsm", workbook}, {".parquet", parquet}, {".pq", parquet},
      {".txt", text},          {".lrc", text},      {".elrc", text},     {".eslrc", text},      {".conllu", conllu}};
  const auto found = kinds.find(source.extension());
  return found == kinds.end() ? unknown : found->second;
}

void read_records(const Source& source, const ImportOptions& options, const Columns& columns, const RecordSink& sink) {
  Kind kind = kind_by_name(source);
  if (kind == Kind::workbook) {
    read_workbook(source, options.sheet, columns, sink);
    return;
  }
  if (kind == Kind::parquet) {
    read_table(source, sink);
    return;
  }
  if (kind == Kind::unknown && !source.bytes && !source.extension().empty()) {
    throw InputError(
        fmt::format("cannot read {}: files ending in {} are not supported", source.name, source.extension()),
        fmt::format("Give {}. Unpack an archive first.", kReadableKinds));
  }
  TextInput input(source, options.encoding);
  if (kind == Kind::unknown || source.extension() == ".txt") kind = kind_by_content(input.peek(1 << 16), columns);
  if (kind == Kind::delimited) read_delimited(input, columns, sink);
  if (kind == Kind::json || kind == Kind::json_lines) read_json(input, columns, sink);
  if (kind == Kind::conllu) read_conllu(input, source, sink);
  if (kind == Kind::text) read_song(input, source, sink);
}

}  // namespace vl
