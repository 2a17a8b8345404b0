#include "app/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "app/registry.hpp"
#include "app/runner.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "study/decisions.hpp"
#include "study/derived_tables.hpp"
#include "study/import/corpus_builder.hpp"
#include "study/import/song_table.hpp"
#include "table/condition.hpp"
#include "table/parquet.hpp"

namespace vl {
namespace {

using BatchSink = std::function<void(const Table&)>;

Path corpus_file(const Study& study, const std::string& name) {
  if (name == "enriched") return study.enriched_file();
  return name == "decisions" ? study.decisions_file() : study.corpus_folder() / (name + ".parquet");
}

std::unordered_set<std::string> songs_where(const Study& study, std::span<const std::string> conditions) {
  std::unordered_set<std::string> ids;
  scan_parquet(corpus_file(study, "songs"), [&](const Table& songs) {
    for (const std::int32_t row : rows_where(songs, conditions)) ids.insert(songs["id"][row].to_string());
  });
  return ids;
}

void scan_unfiltered(const Study& study, const std::string& name, const std::string& run, const BatchSink& on_batch) {
  if (name == "lines" || name == "words") {
    scan_parquet(corpus_file(study, "songs"),
                 [&](const Table& songs) { on_batch(name == "lines" ? lines_table(songs) : words_table(songs)); });
    return;
  }
  if (name == "enriched" || name == "decisions") {
    on_batch(name == "enriched" ? read_enriched(study.enriched_file()) : read_decisions(study));
    return;
  }
  if (std::ranges::count(corpus_tables(), name, &TableSpec::name) > 0) {
    scan_parquet(corpus_file(study, name), on_batch);
    return;
  }
  const std::string analysis = table_spec(name).name.substr(0, name.find('.'));
  const auto saved = current_result(study, run, analysis);
  if (!saved || std::ranges::count(saved->manifest().tables, name) == 0) {
    throw InputError(fmt::format("the study has no table {} yet", name),
                     fmt::format("Make it with: verselens {} {}", analysis, study.folder().string()));
  }
  scan_parquet(saved->table_file(name), on_batch);
}

}  // namespace

const std::vector<TableSpec>& corpus_tables() {
  static const std::vector<TableSpec> tables{
      {"songs", "One row a song, followed by the inputs' other columns.", songs_schema()},
      {"import.notes", "Every row that was merged, set aside or altered, and why.", notes_schema()},
      {"import.rows", "Every row as it was given, with its other columns as column.NAME.", rows_schema({})},
      {"import.sources", "Every file that was imported.", sources_schema()},
      {"enriched", "What `enrich` was told about each song.", enriched_schema()},
      {"decisions", "The moderator's verdicts.", decisions_schema()},
      {"lines", "Each line of each song. Made on demand, and not a file.", lines_schema()},
      {"words", "Each word with its lemma and class. Made on demand, and not a file.", words_schema()}};
  return tables;
}

TableSpec table_spec(const std::string& name) {
  std::vector<TableSpec> all = corpus_tables();
  for (const auto& analysis : all_analyses()) std::ranges::copy(analysis->info().tables, std::back_inserter(all));
  std::vector<std::string> known;
  for (const TableSpec& spec : all) {
    if (known.emplace_back(spec.name) == name) return spec;
  }
  throw InputError(fmt::format("there is no table \"{}\"", name),
                   suggestion(name, known) + "For a list, run: verselens table STUDY");
}

Table list_tables(const Study& study, const std::string& run) {
  study.require_run(run);
  const auto held = study.lock();
  Table list({{"name"}, {"rows", Type::integer}, {"description"}});
  for (const TableSpec& spec : corpus_tables()) {
    const Path file = corpus_file(study, spec.name);
    list.add_row({spec.name, exists(file) ? Cell(count_parquet_rows(file)) : Cell(), spec.help});
  }
  const std::string corpus = read_corpus_manifest(study.corpus_folder()).digest;
  for (const auto& analysis : all_analyses()) {
    const auto saved = SavedResult::find(study.result_folder(run, analysis->info().name));
    if (!saved || saved->manifest().corpus != corpus) continue;
    for (const TableSpec& spec : analysis->info().tables) {
      if (std::ranges::count(saved->manifest().tables, spec.name) > 0)
        list.add_row({spec.name, count_parquet_rows(saved->table_file(spec.name)), spec.help});
    }
  }
  return list;
}

void scan_table(const Study& study, const std::string& name, const RunOptions& options, const BatchSink& on_batch) {
  study.require_run(options.run);
  if (options.where.empty()) {
    scan_unfiltered(study, name, options.run, on_batch);
    return;
  }
  std::optional<std::unordered_set<std::string>> songs;
  scan_unfiltered(study, name, options.run, [&](const Table& batch) {
    std::vector<std::string> own;
    std::vector<std::string> of_songs;
    for (const std::string& condition : options.where) {
      (batch.find(column_of(condition)) == nullptr && batch.find("id") != nullptr ? of_songs : own)
          .push_back(condition);
    }
    std::vector<std::int32_t> rows = rows_where(batch, own);
    if (!of_songs.empty()) {
      if (!songs) songs = songs_where(study, of_songs);
      const Column& id = batch["id"];
      std::erase_if(rows, [&](std::int32_t row) { return !songs->contains(id[row].to_string()); });
    }
    on_batch(batch.with_rows(rows));
  });
}

}  // namespace vl
