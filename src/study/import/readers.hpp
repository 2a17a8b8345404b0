#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "study/import/source.hpp"

namespace vl {

class Columns;
class TextInput;

using Names = std::shared_ptr<const std::vector<std::string>>;

/// One row of a file, under the file's own column names.
struct Record {
  Names names;
  std::vector<std::string> values;
  /// What the reader mended or, if `set_aside`, could not.
  std::string note;
  bool set_aside = false;
};

using RecordSink = std::function<void(Record)>;

enum class Kind : std::uint8_t { unknown, delimited, json, json_lines, workbook, parquet, text, conllu };

inline constexpr const char* kReadableKinds = "CSV, TSV, xlsx, Parquet, JSON, JSON Lines, LRC, CoNLL-U or text files";
/// No row may be longer. It bounds memory, and stops an unclosed quote from swallowing a file.
inline constexpr std::size_t kLongestRecord = 4 << 20;

[[nodiscard]] Kind kind_by_name(const Source& source);

/// Reads a source of any kind. Throws InputError.
void read_records(const Source& source, const ImportOptions& options, const Columns& columns, const RecordSink& sink);

void read_delimited(TextInput& input, const Columns& columns, const RecordSink& sink);
/// Whether the text starts like a table of songs.
[[nodiscard]] bool looks_delimited(std::string_view text, const Columns& columns);
/// One document, several in a row, or one a line.
void read_json(TextInput& input, const Columns& columns, const RecordSink& sink);
void read_workbook(const Source& source, const std::string& sheet, const Columns& columns, const RecordSink& sink);
void read_conllu(TextInput& input, const Source& source, const RecordSink& sink);

}  // namespace vl
