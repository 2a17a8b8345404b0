#pragma once

#include <functional>
#include <memory>

#include "core/files.hpp"
#include "table/table.hpp"

namespace vl {

/// Writes a Parquet file a row group at a time, so that a large table never has to be whole in memory.
class ParquetWriter {
 public:
  ParquetWriter(const Path& path, const Schema& schema);
  ParquetWriter(const ParquetWriter&) = delete;
  ParquetWriter& operator=(const ParquetWriter&) = delete;
  ~ParquetWriter();

  void write(const Table& rows);
  /// Completes the file and syncs it to disk.
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

void write_parquet(const Path& path, const Table& table);

/// Readers see the old file or the whole new one. Only one writer may call it at a time.
void replace_parquet(const Path& path, const Table& table);

struct RowRange {
  std::size_t begin = 0;
  std::size_t end = SIZE_MAX;
};

using ColumnFilter = std::function<bool(const std::string& name)>;

/// Hands over the file's rows in batches: at least one, even if empty. Types that Table lacks become text, a
/// list with one item a line.
void scan_parquet(const Path& path, const std::function<void(const Table&)>& on_batch, const ColumnFilter& wanted = {},
                  RowRange range = {});

[[nodiscard]] Table read_parquet(const Path& path, const ColumnFilter& wanted = {});
/// The first row with this text in that column, or no row.
[[nodiscard]] Table read_parquet_row(const Path& path, const std::string& column, std::string_view text);
[[nodiscard]] std::size_t count_parquet_rows(const Path& path);

}  // namespace vl
