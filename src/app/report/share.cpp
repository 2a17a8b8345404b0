#include "app/report/share.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/registry.hpp"
#include "app/report/report.hpp"
#include "core/strings.hpp"
#include "study/decisions.hpp"
#include "table/parquet.hpp"
#include "table/print.hpp"

namespace vl {
namespace {

constexpr std::string_view kReadme =
    R"(Made with verselens )" VERSELENS_VERSION R"(. It holds titles, artists and single words, but no lyrics.

report.html    The report.
songs.parquet  The songs. lyrics_digest is the 128-bit XXH3 of the cleaned text, by which a copy can be checked.
NAME.*.parquet Each analysis's tables, less those that quote lyrics.
NAME.toml      Its settings. With the same songs in a study, repeat it by: verselens NAME STUDY --config NAME.toml
)";

/// The user's own columns stay out, since they may hold anything.
void write_songs(const Study& study, const Path& file) {
  const std::vector<std::string> kept{"id",     "title",    "artist",   "year",   "genre",
                                      "genres", "language", "explicit", "status", "family"};
  std::optional<ParquetWriter> writer;
  scan_parquet(study.corpus_folder() / "songs.parquet", [&](const Table& songs) {
    Table table = songs.with_columns(kept);
    Column digests({"lyrics_digest"});
    for (std::size_t row = 0; row < songs.rows(); ++row) digests.add(lyrics_digest(songs["lyrics"][row].text()));
    table.add_column(std::move(digests));
    if (!writer) writer.emplace(file, table.schema());
    writer->write(table);
  });
  if (writer) writer->close();
}

std::string settings_of(Analysis& analysis, const ResultManifest& manifest) {
  std::string text = fmt::format("# Songs {}, result {}\n", manifest.corpus, manifest.key);
  const auto quoted = [](std::string_view value) {
    std::string out;
    append_json_string(out, value);
    return out;
  };
  const auto set = [&](const std::string& name, const std::string& value) {
    text += value.empty() ? "" : name + " = " + quoted(value) + "\n";
  };
  for (const char* name : {"seed", "as_published"}) set(name, manifest.options.at(name));
  if (const std::string& where = manifest.options.at("where"); !where.empty())
    text += "where = [" + replace_all(quoted(where), " and ", "\", \"") + "]\n";
  if (const auto& model = manifest.model; !model.empty()) {
    set("model", model.at("revision").empty() ? model.at("name") : model.at("source"));
    for (const char* name : {"precision", "prefix"}) set(name, model.at(name));
  }
  text += fmt::format("\n[{}]\n", manifest.analysis);
  for (const auto& [name, value] : public_options(analysis, manifest)) {
    if (name != "seed" && name != "as_published" && name != "where") set(name, value);
  }
  return text;
}

}  // namespace

Path write_share(const Study& study, const RunOptions& options) {
  const Staging staging(study);
  write_file(staging.path() / "report.html", {render_report(study, options, {.quotes_lyrics = false})});
  write_file(staging.path() / "README.txt", {kReadme});
  {
    const auto held = study.lock();
    write_songs(study, staging.path() / "songs.parquet");
    const std::string corpus = read_corpus_manifest(study.corpus_folder()).digest;
    for (const auto& analysis : all_analyses()) {
      const AnalysisInfo& info = analysis->info();
      const auto saved = SavedResult::find(study.result_folder(options.run, info.name));
      if (!saved || saved->manifest().corpus != corpus) continue;
      write_file(staging.path() / (info.name + ".toml"), {settings_of(*analysis, saved->manifest())});
      for (const TableSpec& spec : info.tables) {
        if (!spec.quotes_lyrics && std::ranges::count(saved->manifest().tables, spec.name) > 0)
          copy_file(saved->table_file(spec.name), staging.path() / (spec.name + ".parquet"));
      }
    }
  }
  Path folder = study.run_folder(options.run) / "share";
  staging.commit(folder);
  return folder;
}

}  // namespace vl
