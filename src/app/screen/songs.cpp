#include <fmt/format.h>

#include <algorithm>

#include "app/loose_songs.hpp"
#include "app/screen/screen.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "table/condition.hpp"
#include "table/parquet.hpp"
#include "text/language.hpp"

namespace vl {
namespace {

Status status_named(std::string_view name) {
  for (const Status status : {Status::instrumental, Status::missing, Status::not_a_song}) {
    if (name == status_name(status)) return status;
  }
  return Status::ok;
}

RowRange rows_of_part(const std::string& part, std::size_t rows) {
  if (part.empty()) return {0, rows};
  const auto numbers = split(part, '/');
  const std::size_t number = parse_number<std::uint32_t>(numbers.front()).value_or(0);
  const std::size_t parts = parse_number<std::uint32_t>(numbers.back()).value_or(0);
  if (numbers.size() != 2 || number == 0 || number > parts)
    throw InputError(fmt::format("--part cannot be \"{}\"", part), "Write it as 2/8.");
  return {(number - 1) * rows / parts, number * rows / parts};
}

}  // namespace

void read_input_songs(std::span<const std::string> inputs, const ImportOptions& options, const Context& context,
                      const SongSink& sink) {
  read_loose_songs(inputs, options, context, [&](std::vector<LooseSong>& batch) {
    std::vector<ScreenedSong> songs;
    for (LooseSong& song : batch) {
      // A row that could not be read may hold anything.
      if (!song.problem.empty()) song.lyrics.status = Status::not_a_song;
      songs.push_back({std::move(song.id), std::move(song.source), std::move(song.title), std::move(song.artist),
                       language_code(song.language), std::move(song.lyrics)});
    }
    sink(songs);
  });
}

std::vector<ScreenedSong> songs_in(const Table& songs, std::span<const std::int32_t> rows) {
  std::vector<ScreenedSong> found(rows.size(), {.is_in_study = true});
  const auto each = [&](std::string_view name, const auto& take) {
    const Column* column = songs.find(name);
    for (std::size_t i = 0; i < rows.size() && column != nullptr; ++i) take(found[i], (*column)[rows[i]]);
  };
  for (const auto& [name, field] : {std::pair{"id", &ScreenedSong::id},
                                    {"title", &ScreenedSong::title},
                                    {"artist", &ScreenedSong::artist},
                                    {"lyrics_source", &ScreenedSong::source}})
    each(name, [&](ScreenedSong& song, const Cell& cell) { song.*field = cell.text(); });
  for (const auto& [name, field] :
       {std::pair{"lyrics", &Lyrics::text}, {"sections", &Lyrics::sections}, {"line_times", &Lyrics::times}})
    each(name, [&](ScreenedSong& song, const Cell& cell) { song.lyrics.*field = cell.text(); });
  each("language", [](ScreenedSong& song, const Cell& cell) { song.language = cell.text(); });
  each("status", [](ScreenedSong& song, const Cell& cell) { song.lyrics.status = status_named(cell.text()); });
  each("explicit_source", [](ScreenedSong& song, const Cell& cell) { song.is_flagged = cell.text() == "spotify"; });
  each("explicit", [](ScreenedSong& song, const Cell& cell) { song.is_flagged = song.is_flagged && cell.flag(); });
  return found;
}

void read_study_songs(const Study& study, std::span<const std::string> conditions, const std::string& part,
                      const Context& context, const SongSink& sink) {
  const Path file = study.corpus_folder() / "songs.parquet";
  const RowRange range = rows_of_part(part, count_parquet_rows(file));
  const Table origins = read_parquet(study.corpus_folder() / "import.rows.parquet",
                                     [](const std::string& name) { return name == "id" || name == "source"; });
  std::unordered_map<std::string_view, std::string_view> file_of;
  for (std::size_t row = 0; row < origins.rows(); ++row)
    file_of.emplace(origins.columns()[0][row].text(), origins.columns()[1][row].text());
  Progress progress(context, "Screening", range.end - range.begin);
  const auto on_batch = [&](const Table& batch) {
    std::vector<ScreenedSong> songs = songs_in(batch, rows_where(batch, conditions));
    for (ScreenedSong& song : songs) {
      if (song.source.empty() || song.source == "input") song.source = file_of[song.id];
    }
    sink(songs);
    progress.advance(batch.rows());
  };
  scan_parquet(file, on_batch, [](const std::string& name) { return name != "raw_lyrics" && name != "conllu"; }, range);
}

}  // namespace vl
