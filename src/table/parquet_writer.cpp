#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/io/file.h>
#include <arrow/table.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <parquet/arrow/writer.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "table/parquet.hpp"

namespace vl {
namespace {

constexpr std::size_t kGroupRows = 1 << 17;

template <class Builder, class Get>
arrow::Result<std::shared_ptr<arrow::Array>> build(const Column& column, std::size_t begin, std::size_t end, Get get) {
  Builder builder;
  for (std::size_t row = begin; row < end; ++row) {
    const Cell cell = column[row];
    ARROW_RETURN_NOT_OK(cell.is_null() ? builder.AppendNull() : builder.Append(std::invoke(get, cell)));
  }
  return builder.Finish();
}

arrow::Result<std::shared_ptr<arrow::Array>> to_arrow(const Column& column, std::size_t begin, std::size_t end) {
  switch (column.type()) {
    case Type::integer:
      return build<arrow::Int64Builder>(column, begin, end, &Cell::integer);
    case Type::real:
      return build<arrow::DoubleBuilder>(column, begin, end,
                                         [](const Cell& cell) { return cell.number().value_or(0); });
    case Type::flag:
      return build<arrow::BooleanBuilder>(column, begin, end, &Cell::flag);
    case Type::text:
      break;
  }
  return build<arrow::StringBuilder>(column, begin, end, &Cell::text);
}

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
  const std::array types{arrow::utf8(), arrow::int64(), arrow::float64(), arrow::boolean()};
  arrow::FieldVector fields;
  parquet::WriterProperties::Builder properties;
  properties.compression(arrow::Compression::ZSTD)->compression_level(1);
  for (const ColumnSpec& column : schema) {
    fields.push_back(arrow::field(column.name, types.at(static_cast<std::size_t>(column.type))));
    if (column.name.ends_with("lyrics") || column.type == Type::real) properties.disable_dictionary(column.name);
  }
  state_->schema = arrow::schema(fields);
  state_->file = state_->check(arrow::io::FileOutputStream::Open(path));
  state_->writer = state_->check(parquet::arrow::FileWriter::Open(*state_->schema, arrow::default_memory_pool(),
                                                                  state_->file, properties.build()));
}

ParquetWriter::~ParquetWriter() = default;

void ParquetWriter::write(const Table& rows) {
  for (std::size_t begin = 0; begin < rows.rows(); begin += kGroupRows) {
    arrow::ArrayVector arrays;
    for (const Column& column : rows.columns()) {
      arrays.push_back(state_->check(to_arrow(column, begin, std::min(rows.rows(), begin + kGroupRows))));
    }
    state_->check(state_->writer->WriteTable(*arrow::Table::Make(state_->schema, arrays), kGroupRows));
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
