#include <arrow/array.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/visit_array_inline.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include "core/groups.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "table/arrow_status.hpp"
#include "table/parquet.hpp"

namespace vl {
namespace {

constexpr std::int64_t kBatchRows = 4096;

Type type_of(const arrow::DataType& type) {
  if (type.id() == arrow::Type::BOOL) return Type::flag;
  if (arrow::is_integer(type.id()) && type.id() != arrow::Type::UINT64) return Type::integer;
  return type.id() == arrow::Type::DOUBLE || type.id() == arrow::Type::FLOAT ? Type::real : Type::text;
}

std::string scalar_text(const arrow::Scalar& scalar) {
  if (!scalar.is_valid) return "";
  if (const auto* coded = dynamic_cast<const arrow::DictionaryScalar*>(&scalar)) {
    return scalar_text(*coded->GetEncodedValue().ValueOrDie());
  }
  const auto* list = dynamic_cast<const arrow::BaseListScalar*>(&scalar);
  if (list == nullptr) return scalar.ToString();
  std::vector<std::string> items;
  for (std::int64_t i = 0; i < list->value->length(); ++i) {
    items.push_back(scalar_text(*list->value->GetScalar(i).ValueOrDie()));
  }
  return join(items, "\n");
}

struct Converter {
  Column* column;

  template <class Array>
  arrow::Status Visit(const Array& array) {  // NOLINT(readability-identifier-naming): Arrow calls it.
    using ArrowType = Array::TypeClass;
    for (std::int64_t i = 0; i < array.length(); ++i) {
      if (array.IsNull(i)) {
        column->add({});
      } else if constexpr (arrow::is_number_type<ArrowType>::value || arrow::is_boolean_type<ArrowType>::value ||
                           arrow::is_base_binary_type<ArrowType>::value) {
        column->add(array.GetView(i));
      } else {
        column->add(scalar_text(*array.GetScalar(i).ValueOrDie()));
      }
    }
    return arrow::Status::OK();
  }
};

void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) add_leaves(child, leaves);
}

std::unique_ptr<parquet::arrow::FileReader> open_reader(const Path& path) {
  parquet::ArrowReaderProperties properties(/*use_threads=*/false);
  properties.set_batch_size(kBatchRows);
  properties.set_pre_buffer(false);
  parquet::arrow::FileReaderBuilder builder;
  check_read(builder.Open(check_read(arrow::io::ReadableFile::Open(path), path)), path);
  return check_read(builder.properties(properties)->Build(), path);
}

}  // namespace

void scan_parquet(const Path& path, const std::function<void(const Table&)>& on_batch, const ColumnFilter& wanted,
                  RowRange range) {
  const auto reader = open_reader(path);
  Schema schema;
  std::vector<int> leaves;
  for (const auto& field : reader->manifest().schema_fields) {
    if (wanted && !wanted(field.field->name())) continue;
    schema.push_back({.name = field.field->name(), .type = type_of(*field.field->type())});
    add_leaves(field, leaves);
  }
  std::vector<int> groups;
  std::size_t next = 0;
  std::size_t start = 0;
  for (int group = 0; group < reader->num_row_groups() && start < range.end; ++group) {
    start += reader->parquet_reader()->metadata()->RowGroup(group)->num_rows();
    start <= range.begin ? void(next = start) : groups.push_back(group);
  }
  const auto batches = check_read(reader->GetRecordBatchReader(groups, leaves), path);
  bool any = false;
  while (auto batch = check_read(batches->Next(), path)) {
    check_cancelled();
    const std::size_t first = std::exchange(next, next + batch->num_rows());
    const std::size_t begin = std::max(first, range.begin);
    if (begin >= std::min(next, range.end)) continue;
    batch = batch->Slice(static_cast<std::int64_t>(begin - first),
                         static_cast<std::int64_t>(std::min(next, range.end) - begin));
    Table table;
    for (int i = 0; i < batch->num_columns(); ++i) {
      Column column(schema.at(i));
      Converter converter{&column};
      check_read(arrow::VisitArrayInline(*batch->column(i), &converter), path);
      table.add_column(std::move(column));
    }
    on_batch(table);
    any = true;
  }
  if (!any) on_batch(Table(schema));
}

Table read_parquet(const Path& path, const ColumnFilter& wanted) {
  Table whole;
  scan_parquet(
      path,
      [&](const Table& batch) {
        if (whole.columns().empty()) whole = Table(batch.schema());
        whole.append(batch, indices(batch.rows()));
      },
      wanted);
  return whole;
}

Table read_parquet_row(const Path& path, const std::string& column, std::string_view text) {
  const Table keys = read_parquet(path, [&](const std::string& name) { return name == column; });
  std::size_t row = 0;
  for (const Column& values = keys[column]; row < values.size() && values[row].text() != text;) ++row;
  Table found;
  scan_parquet(path, [&](const Table& batch) { found = batch; }, {}, {row, row + 1});
  return found;
}

std::size_t count_parquet_rows(const Path& path) { return open_reader(path)->parquet_reader()->metadata()->num_rows(); }

}  // namespace vl
