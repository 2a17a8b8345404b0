#include "study/import/corpus_builder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/groups.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "study/import/cells.hpp"
#include "study/import/song_table.hpp"
#include "table/parquet.hpp"
#include "text/language.hpp"

namespace vl {
namespace {

using Corrections = std::map<std::string, Correction>;
constexpr std::size_t kRowGroup = 4096;

const Correction* correction_for(const Corrections& corrections, const MergedSong& song) {
  const auto found = corrections.find(song.id);
  return found == corrections.end() ? nullptr : &found->second;
}

/// Whether its only name is a word such as Total.
bool is_row_of_totals(const Row& row) {
  const std::string names =
      ascii_lower(trim(row.fields[Role::id] + row.fields[Role::title] + row.fields[Role::artist]));
  return names == "total" || names == "total:" || names == "totals" || names == "grand total" || names == "sum";
}

std::vector<std::string> unread_values(const Row& row) {
  std::vector<std::string> notes;
  const auto check = [&](Role role, const auto& parse, std::string_view what) {
    const std::string& value = row.fields[role];
    if (!is_unknown(value) && !parse(value).has_value())
      notes.push_back(fmt::format("\"{}\" is not {}, and was left out", value, what));
  };
  for (const Role role : {Role::released, Role::year}) check(role, year_in, "a date with a four-digit year");
  check(Role::is_explicit, parse_explicit, "yes or no for explicit");
  return notes;
}

}  // namespace

const Schema& notes_schema() {
  static const Schema schema{{"source", Type::text, "The file."},
                             {"row", Type::integer, "Among that file's rows of data, from 1."},
                             {"action", Type::text, "merged, set_aside or altered."},
                             {"reason", Type::text, ""},
                             {"id", Type::text, "The song concerned."}};
  return schema;
}

CorpusBuilder::CorpusBuilder(Path folder, std::vector<StoredSource> sources, GenreMap& genres, const Context& context)
    : folder_(std::move(folder)),
      sources_(std::move(sources)),
      genres_(&genres),
      context_(&context),
      spool_(folder_ / "spool") {}

void CorpusBuilder::add(std::vector<Row>& batch) {
  const std::size_t first = keys_.size();
  keys_.resize(first + batch.size());
  origins_.resize(keys_.size());
  sketches_.resize(keys_.size());
  std::vector<std::vector<std::string>> genres(batch.size());
  for (const Row& row : batch) columns_.learn(row);
  const auto clean = [&](std::size_t i) {
    CleanRow one{.row = std::move(batch[i])};
    const Row& row = one.row;
    if (!row.set_aside) one.lyrics = lyrics_of(row);
    const Words words(one.lyrics.text);
    if (is_unknown(row.fields[Role::language])) one.detected_language = detect_language(one.lyrics.text, words);
    sketches_[first + i] = sketch_of(words);
    genres[i] = genre_names(row.fields[Role::genre] + ";" + row.fields[Role::genres]);

    RowKey& key = keys_[first + i] = key_of(one, sources_.at(row.source).round);
    Origin& origin = origins_[first + i] = {.source = row.source, .number = row.number, .status = one.lyrics.status};
    const bool is_total = is_row_of_totals(row);
    if (!key.set_aside && key.text == 0 && (is_total || (key.id.empty() && key.title == 0))) {
      key.set_aside = true;
      origin.notes = {is_total ? "it is a row of totals" : "it has no lyrics, title or id"};
    } else {
      origin.notes = unread_values(row);
      origin.lost_a_value = !origin.notes.empty();
      if (!row.note.empty()) origin.notes.push_back(row.note);
      if (one.lyrics.had_boilerplate) origin.notes.emplace_back("site boilerplate removed");
    }
    return Spool::pack(one);
  };
  spool_.append(parallel_map(batch.size(), clean, 16));
  for (const auto& names : genres) {
    for (const std::string& name : names) genres_->learn(name);
  }
  if (context_->on_progress) context_->on_progress("Importing rows", keys_.size(), 0);
}

void CorpusBuilder::drop(std::size_t row) { origins_[row].dropped = keys_[row].set_aside = true; }

std::vector<std::string> CorpusBuilder::families(std::span<const MergedSong> songs,
                                                 const Corrections& corrections) const {
  std::vector<std::int32_t> sung;
  std::vector<Sketch> sketches;
  std::vector<std::string> family;
  for (const MergedSong& song : songs) family.push_back(song.id);
  std::vector<std::int32_t> order = indices(songs.size());
  std::ranges::sort(order, {}, [&](std::int32_t i) -> const std::string& { return songs[i].id; });
  for (const std::int32_t i : order) {
    const Correction* correction = correction_for(corrections, songs[i]);
    const Status imported = origins_[songs[i].rows.front()].status;
    std::optional<Lyrics> rewritten;
    if (correction != nullptr && !correction->lyrics_for(imported).empty())
      rewritten = clean_lyrics(correction->lyrics_for(imported), "");
    if ((rewritten ? rewritten->status : imported) != Status::ok) continue;
    sung.push_back(i);
    sketches.push_back(rewritten ? sketch_of(Words(rewritten->text)) : sketches_[songs[i].rows.front()]);
  }
  const std::vector<std::int32_t> roots = find_families(sketches);
  for (std::size_t i = 0; i < sung.size(); ++i) family[sung[i]] = songs[sung[roots[i]]].id;
  return family;
}

void CorpusBuilder::write_songs(std::span<const MergedSong> songs, const Corrections& corrections,
                                CorpusCounts& counts) const {
  const std::vector<std::string> family = families(songs, corrections);
  const SongTable maker(spool_, columns_, *genres_);
  ParquetWriter writer(folder_ / "songs.parquet", maker.schema());
  for (std::size_t first = 0; first < songs.size(); first += kRowGroup) {
    Table table(maker.schema());
    for (std::size_t i = first; i < std::min(songs.size(), first + kRowGroup); ++i) {
      maker.add(table, songs[i], family[i], correction_for(corrections, songs[i]));
      ++counts.by_status[table["status"][i - first].to_string()];
    }
    writer.write(table);
  }
  writer.close();
}

void CorpusBuilder::write_rows(std::span<const MergedSong* const> song_of) const {
  const Schema schema = rows_schema(columns_);
  ParquetWriter writer(folder_ / "import.rows.parquet", schema);
  for (std::size_t first = 0; first < keys_.size(); first += kRowGroup) {
    Table table(schema);
    for (std::size_t i = first; i < std::min(keys_.size(), first + kRowGroup); ++i) {
      if (origins_[i].dropped) continue;
      add_stored_row(table, spool_[i].row, song_of[i] == nullptr ? "" : song_of[i]->id,
                     sources_[origins_[i].source].name, columns_);
    }
    writer.write(table);
  }
  writer.close();
}

void CorpusBuilder::write_notes(std::span<const MergedSong* const> song_of, const Corrections& corrections,
                                CorpusCounts& counts) const {
  Table notes(notes_schema());
  std::map<std::string, Correction> unused;
  std::ranges::copy_if(corrections, std::inserter(unused, unused.end()),
                       [](const auto& entry) { return entry.second.row > 0; });
  for (std::int32_t i = 0; i < std::ssize(keys_); ++i) {
    const Origin& origin = origins_[i];
    if (origin.dropped) continue;
    ++counts.rows;
    const MergedSong* song = song_of[i];
    const auto note = [&](const char* action, std::string_view reason) {
      notes.add_row({sources_[origin.source].name, origin.number, action, reason, song == nullptr ? Cell() : song->id});
    };
    if (song == nullptr) {
      ++counts.set_aside;
      note("set_aside", origin.notes.back());
      continue;
    }
    if (!origin.notes.empty()) note("altered", join(origin.notes, "; "));
    if (song->rows.front() != i) {
      ++counts.merged;
      const bool same_id = !keys_[i].id.empty() && song->id.starts_with(keys_[i].id);
      const char* by_content = keys_[i].joins ? "same artist and title" : "same artist, title and text";
      note("merged", same_id ? "same id" : by_content);
    } else if (song->id_was_taken) {
      note("altered", "a different song has the same id");
    }
    if (const auto used = unused.extract(song->id))
      notes.add_row({"corrections.csv", used.mapped().row, "altered", "corrected", song->id});
  }
  for (const auto& [id, correction] : unused) {
    context_->warn(fmt::format("row {} of corrections.csv has the id {}, which no song has", correction.row, id));
  }
  write_parquet(folder_ / "import.notes.parquet", notes);
}

void CorpusBuilder::warn(int round) const {
  for (const bool set_aside : {true, false}) {
    std::vector<const Origin*> found;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (keys_[i].round == round && (set_aside ? keys_[i].set_aside : origins_[i].lost_a_value))
        found.push_back(&origins_[i]);
    }
    if (found.empty()) continue;
    context_->warn(fmt::format("{} {}, such as row {} of {}: {}. The table import.notes lists them.",
                               counted(found.size(), "row"),
                               set_aside ? "set aside" : "with a value that could not be read", found[0]->number,
                               sources_[found[0]->source].name, found[0]->notes.front()));
  }
}

CorpusCounts CorpusBuilder::write(const Corrections& corrections, int round) {
  for (const auto& [id, correction] : corrections) {
    for (const std::string& name : genre_names(correction.fields[Role::genre] + ";" + correction.fetched[Role::genres]))
      genres_->learn(name);
  }
  const std::vector<MergedSong> songs = merge_rows(keys_);
  std::vector<const MergedSong*> song_of(keys_.size());
  for (const MergedSong& song : songs) {
    for (const auto* list : {&song.rows, &song.joined}) {
      for (const std::int32_t row : *list) song_of[row] = song_of[row] == nullptr ? &song : song_of[row];
    }
  }
  CorpusCounts counts;
  parallel_for(2, [&](std::size_t task) { task == 0 ? write_songs(songs, corrections, counts) : write_rows(song_of); });
  write_notes(song_of, corrections, counts);
  write_parquet(folder_ / "import.sources.parquet", sources_table(sources_));
  warn(round);
  return counts;
}

}  // namespace vl
