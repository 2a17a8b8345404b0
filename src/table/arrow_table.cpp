#include "table/arrow_table.hpp"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/c/bridge.h>

#include <array>

#include "table/arrow_export.hpp"

namespace vl {
namespace {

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

std::shared_ptr<arrow::Schema> to_arrow(const Schema& schema) {
  const std::array types{arrow::utf8(), arrow::int64(), arrow::float64(), arrow::boolean()};
  arrow::FieldVector fields;
  for (const ColumnSpec& column : schema)
    fields.push_back(arrow::field(column.name, types.at(static_cast<std::size_t>(column.type))));
  return arrow::schema(fields);
}

arrow::Result<std::shared_ptr<arrow::Table>> to_arrow(const Table& table, std::size_t begin, std::size_t end) {
  arrow::ArrayVector arrays;
  for (const Column& column : table.columns()) {
    ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(), to_arrow(column, begin, std::min(end, table.rows())));
  }
  return arrow::Table::Make(to_arrow(table.schema()), arrays);
}

void export_to_arrow(const Table& table, ArrowArrayStream* stream) {
  // Chunks keep their text within what Arrow's offsets can reach.
  constexpr std::size_t kChunkRows = 1 << 14;
  const arrow::Status status = [&] {
    std::vector<std::shared_ptr<arrow::Table>> chunks;
    for (std::size_t begin = 0; begin == 0 || begin < table.rows(); begin += kChunkRows) {
      ARROW_ASSIGN_OR_RAISE(chunks.emplace_back(), to_arrow(table, begin, begin + kChunkRows));
    }
    ARROW_ASSIGN_OR_RAISE(auto whole, arrow::ConcatenateTables(chunks));
    return arrow::ExportRecordBatchReader(std::make_shared<arrow::TableBatchReader>(std::move(whole)), stream);
  }();
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

}  // namespace vl
