#include "app/place.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/loose_songs.hpp"
#include "app/registry.hpp"
#include "app/runner.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

/// The columns that scripts can rely on, whichever analyses have been run.
const Schema& promised_columns() {
  static const Schema schema{
      {"community", Type::integer}, {"confidence", Type::real}, {"boundary_score", Type::integer},
      {"topic", Type::integer},     {"x", Type::real},          {"y", Type::real}};
  return schema;
}

/// An encoder with the vectors that it has made, which analyses that share it need not make again.
struct Placer {
  Placer(const ResultManifest& result, const EncoderOptions& named, const Context& context)
      : encoder(encoder_of(result, named, context)), cache({}, *encoder, context) {}

  std::unique_ptr<Encoder> encoder;
  VectorCache cache;
};

Table place_in(Analysis& analysis, const SavedResult& saved, std::span<const std::string_view> lyrics,
               VectorCache& cache, Context context) {
  Settings settings;
  for (const auto& [name, value] : saved.manifest().options) settings[name] = {value};
  analysis.fields().apply(settings);
  context.seed = parse_number<std::uint64_t>(saved.manifest().options.at("seed")).value_or(0);
  return analysis.place(saved, lyrics, cache, context);
}

}  // namespace

Table place_songs(const Study& study, std::span<const std::string> inputs, const ImportOptions& import_options,
                  const RunOptions& options, const Context& context) {
  std::vector<LooseSong> songs;
  read_loose_songs(inputs, import_options, context,
                   [&](auto& batch) { std::ranges::move(batch, std::back_inserter(songs)); });
  Table table({{"id"}, {"title"}, {"artist"}, {"status"}});
  std::vector<std::string_view> lyrics;
  for (const LooseSong& song : songs) {
    table.add_row({song.id, song.title, song.artist, status_name(song.lyrics.status)});
    if (song.lyrics.status == Status::ok) lyrics.emplace_back(song.lyrics.text);
  }
  if (lyrics.empty())
    throw InputError("none of these songs has lyrics to place",
                     "If they are in a column of another name, give --column lyrics=NAME.");

  // Where two analyses have a column of one name, the earlier's stands.
  const auto add_column = [&](const ColumnSpec& spec, const Column* values) {
    if (table.find(spec.name) != nullptr) return;
    Column column(spec);
    std::size_t next = 0;
    for (const LooseSong& song : songs)
      column.add(values != nullptr && song.lyrics.status == Status::ok ? (*values)[next++] : Cell());
    table.add_column(std::move(column));
  };
  std::map<std::string, Placer> placers;
  for (const auto& analysis : all_analyses()) {
    const auto saved = analysis->can_place() ? current_result(study, options.run, analysis->info().name) : std::nullopt;
    if (!saved) continue;
    if (saved->manifest().model.empty()) {
      context.warn(fmt::format("new songs cannot be placed in {} made from your own vectors", analysis->info().name));
      continue;
    }
    Placer& placer =
        placers.try_emplace(saved->manifest().model.at("digest"), saved->manifest(), options.encoder, context)
            .first->second;
    const Table placed = place_in(*analysis, *saved, lyrics, placer.cache, context);
    for (const Column& column : placed.columns()) add_column(column.spec(), &column);
  }
  if (placers.empty()) {
    throw InputError(
        "the study has no result to place songs in",
        fmt::format("First run: verselens communities {0}, or verselens topics {0}", study.folder().string()));
  }
  for (const ColumnSpec& spec : promised_columns()) add_column(spec, nullptr);
  return table;
}

}  // namespace vl
