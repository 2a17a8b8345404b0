#include "study/import/row.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "study/import/readers.hpp"
#include "study/import/text_input.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

constexpr std::size_t kBatchRows = 1024;
constexpr std::size_t kBatchBytes = 16 << 20;
/// Files below this size are read many at a time.
constexpr std::size_t kSmallFile = 1 << 18;

bool looks_like_lyrics(std::string_view cell) {
  return std::ranges::count(cell, '\n') >= 3 || (cell.size() > 150 && std::ranges::count(cell, ' ') >= 25);
}

/// Turns one source's records into rows, and checks that they are songs.
class RowMaker {
 public:
  RowMaker(const Source& source, std::size_t index, const Columns& columns)
      : source_(&source), index_(index), columns_(&columns) {}

  Row make(Record record) {
    Row row{.source = index_, .number = ++rows_, .note = std::move(record.note), .set_aside = record.set_aside};
    if (row.set_aside) {
      if (first_fault_.empty()) first_fault_ = row.note;
      row.fields[Role::lyrics] = std::move(record.values.at(0));
      return row;
    }
    if (names_ != record.names && (!names_ || *names_ != *record.names)) adopt(record.names);
    row.has_lyrics_column = layout_[Role::lyrics].has_value();
    for (std::size_t r = 0; r < kRoles; ++r) {
      if (const auto column = layout_.values.at(r)) row.fields.values.at(r) = record.values[*column];
    }
    for (std::size_t column = 0; column < kept_as_.size(); ++column) {
      std::string& value = record.values[column];
      if (kept_as_[column].empty() || trim(value).empty()) continue;
      if (!row.has_lyrics_column && looks_like_lyrics(value)) suspect_ = kept_as_[column];
      row.others.emplace_back(kept_as_[column], std::move(value));
    }
    // A table shows its faults at once; JSON may have the column in later rows.
    if (names_ == record.names && rows_ == kBatchRows) check();
    return row;
  }

  void check() const {
    const std::string& name = source_->name;
    if (!names_) {
      throw InputError(
          fmt::format("there are no songs in {}{}", name, first_fault_.empty() ? "" : " (" + first_fault_ + ")"),
          "Give a header row and a row per song or, in JSON, objects with a lyrics member. --column lyrics=NAME names "
          "another.");
    }
    const std::string found =
        join(std::span(*names_).first(std::min<std::size_t>(names_->size(), 30)), ", ").substr(0, 400);
    const bool names_songs = seen_[Role::id] || (seen_[Role::title] && seen_[Role::artist]);
    const auto& chosen = columns_->chosen(Role::lyrics);
    if (!seen_[Role::lyrics] && (!names_songs || (!suspect_.empty() && chosen != ""))) {
      throw InputError(fmt::format("{} has no lyrics column (found: {})", name, collapse_spaces(found)),
                       fmt::format("Name it with --column lyrics={}.", suspect_.empty() ? "NAME" : suspect_));
    }
  }

  [[nodiscard]] const ByRole<bool>& seen() const { return seen_; }

 private:
  void adopt(const Names& names) {
    names_ = names;
    layout_ = columns_->find(*names);
    kept_as_.clear();
    for (std::size_t column = 0; column < names->size(); ++column) {
      std::string name = collapse_spaces((*names)[column]);
      if (name.empty()) name = fmt::format("column_{}", column + 1);
      while (std::ranges::find(kept_as_, name) != kept_as_.end()) name += "_2";
      kept_as_.push_back(std::move(name));
    }
    for (std::size_t r = 0; r < kRoles; ++r) {
      const auto column = layout_.values.at(r);
      if (!column) continue;
      seen_.values.at(r) = true;
      // A date or a list of tags says more than we take from it, so it stays under its own name.
      const auto role = static_cast<Role>(r);
      if (role <= Role::lyrics || role == Role::tagging || folded(kept_as_[*column]) == role_name(role))
        kept_as_[*column].clear();
    }
  }

  const Source* source_;
  std::size_t index_;
  const Columns* columns_;
  std::size_t rows_ = 0;
  Names names_;
  Layout layout_;
  std::vector<std::string> kept_as_;
  ByRole<bool> seen_;
  std::string suspect_;
  std::string first_fault_;
};

class Reader {
 public:
  Reader(std::span<const Source> sources, const ImportOptions& options, const RowSink& sink)
      : sources_(sources), options_(&options), sink_(&sink), columns_(options.column), seen_(sources.size()) {}

  void read_large(std::size_t index) {
    read(index, [&](Row row) { add(std::move(row)); });
  }

  void read_small(std::size_t first, std::size_t count) {
    auto files = parallel_map(count, [&](std::size_t i) { return read_whole(first + i); }, 8);
    for (auto& rows : files) {
      for (Row& row : rows) add(std::move(row));
    }
  }

  void finish() {
    if (!any_read_ && failure_) std::rethrow_exception(failure_);
    for (std::size_t r = 0; r < kRoles; ++r) {
      const auto role = static_cast<Role>(r);
      const auto& name = columns_.chosen(role);
      if (!name || name->empty() || sources_.empty() ||
          std::ranges::any_of(seen_, [&](const auto& seen) { return seen[role]; }))
        continue;
      throw InputError(fmt::format("no input has the column \"{}\"", *name),
                       fmt::format("Check the name in --column {}=NAME.", role_name(role)));
    }
    if (!batch_.empty()) (*sink_)(batch_);
  }

 private:
  void read(std::size_t index, const std::function<void(Row)>& take) {
    RowMaker maker(sources_[index], index, columns_);
    read_records(sources_[index], *options_, columns_, [&](Record record) { take(maker.make(std::move(record))); });
    maker.check();
    seen_[index] = maker.seen();
  }

  std::vector<Row> read_whole(std::size_t index) {
    std::vector<Row> rows;
    try {
      read(index, [&](Row row) { rows.push_back(std::move(row)); });
    } catch (const EncodingError&) {
      throw;
    } catch (const InputError& error) {
      // One broken download should not stop a folder of thousands. A table is too much to lose.
      const Kind kind = kind_by_name(sources_[index]);
      if (!sources_[index].is_in_folder() || (kind != Kind::json && kind != Kind::text)) throw;
      const std::scoped_lock lock(mutex_);
      if (index < failed_) {
        failed_ = index;
        failure_ = std::current_exception();
      }
      return {{.source = index, .number = 1, .note = error.what(), .set_aside = true}};
    }
    return rows;
  }

  void add(Row row) {
    any_read_ = any_read_ || !row.set_aside;
    bytes_ += row.fields[Role::lyrics].size();
    batch_.push_back(std::move(row));
    if (batch_.size() < kBatchRows && bytes_ < kBatchBytes) return;
    (*sink_)(batch_);
    batch_.clear();
    bytes_ = 0;
  }

  std::span<const Source> sources_;
  const ImportOptions* options_;
  const RowSink* sink_;
  Columns columns_;
  std::vector<ByRole<bool>> seen_;
  std::vector<Row> batch_;
  std::size_t bytes_ = 0;
  bool any_read_ = false;
  std::mutex mutex_;
  std::size_t failed_ = SIZE_MAX;
  std::exception_ptr failure_;
};

}  // namespace

void read_rows(std::span<const Source> sources, const ImportOptions& options, const Context& context,
               const RowSink& sink) {
  constexpr std::size_t kFilesAtOnce = 256;
  Reader reader(sources, options, sink);
  Progress progress(context, "Reading files", sources.size() > 1 ? sources.size() : 0);
  for (std::size_t first = 0; first < sources.size();) {
    std::size_t count = 0;
    while (count < kFilesAtOnce && first + count < sources.size() && sources[first + count].size() < kSmallFile)
      ++count;
    count == 0 ? reader.read_large(first) : reader.read_small(first, count);
    first += std::max<std::size_t>(count, 1);
    progress.advance(std::max<std::size_t>(count, 1));
  }
  reader.finish();
}

Lyrics lyrics_of(const Row& row) {
  Lyrics lyrics = clean_lyrics(row.fields[Role::lyrics], row.fields[Role::title]);
  if (lyrics.status == Status::missing && parse_flag(row.fields[Role::instrumental]) == true)
    lyrics.status = Status::instrumental;
  return lyrics;
}

}  // namespace vl
