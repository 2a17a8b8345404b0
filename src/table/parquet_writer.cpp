#include <arrow/io/file.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <parquet/arrow/writer.h>

#include "core/error.hpp"
#include "table/arrow_table.hpp"
#include "table/parquet.hpp"

namespace vl {
namespace {

constexpr std::size_t kGroupRows = 1 << 17;

}  // namespace

struct ParquetWriter::State {
  Path path;
  std::shared_ptr<arrow::Schema> schema;
  std::shared_ptr<arrow::io::FileOutputStream> file;
  std::unique_ptr<parquet::arrow::FileWriter> writer;

  void check(const arrow::Status& status) const {
    if (status.ok()) return;
    throw Error(fmt::format("cannot write {}: {}", path.string(), status.ToString()),
                "Check the disk's free space and the folder's permissions.");
  }
  template <class T>
  [[nodiscard]] T check(arrow::Result<T> result) const {
    check(result.status());
    return std::move(result).ValueUnsafe();
  }
};

ParquetWriter::ParquetWriter(const Path& path, const Schema& schema) : state_(std::make_unique<State>(State{path})) {
  parquet::WriterProperties::Builder properties;
  properties.compression(arrow::Compression::ZSTD)->compression_level(1);
  for (const ColumnSpec& column : schema) {
    if (column.name.ends_with("lyrics") || column.type == Type::real) properties.disable_dictionary(column.name);
  }
  state_->schema = to_arrow(schema);
  state_->file = state_->check(arrow::io::FileOutputStream::Open(path));
  state_->writer = state_->check(parquet::arrow::FileWriter::Open(*state_->schema, arrow::default_memory_pool(),
                                                                  state_->file, properties.build()));
}

ParquetWriter::~ParquetWriter() = default;

void ParquetWriter::write(const Table& rows) {
  for (std::size_t begin = 0; begin < rows.rows(); begin += kGroupRows) {
    state_->check(state_->writer->WriteTable(*state_->check(to_arrow(rows, begin, begin + kGroupRows)), kGroupRows));
  }
}

void ParquetWriter::close() {
  state_->check(state_->writer->Close());
  state_->check(state_->file->Close());
  File(state_->path, O_WRONLY).sync();
}

void write_parquet(const Path& path, const Table& table) {
  ParquetWriter writer(path, table.schema());
  writer.write(table);
  writer.close();
}

void replace_parquet(const Path& path, const Table& table) {
  const Path partial = path.parent_path() / ("." + path.filename().string());
  write_parquet(partial, table);
  std::filesystem::rename(partial, path);
}

}  // namespace vl
