#include "study/import/song_table.hpp"

#include <algorithm>
#include <set>

#include "core/strings.hpp"
#include "study/import/cells.hpp"
#include "text/language.hpp"

namespace vl {
namespace {

/// The release year, else the first appearance.
std::optional<int> earliest_year(std::span<const CleanRow> rows) {
  for (const Role role : {Role::released, Role::year}) {
    std::optional<int> earliest;
    for (const CleanRow& one : rows) {
      if (const auto year = year_in(one.row.fields[role])) earliest = std::min(*year, earliest.value_or(*year));
    }
    if (earliest) return earliest;
  }
  return std::nullopt;
}

/// Each field from the first row that has it.
ByRole<std::string_view> first_known(std::span<const CleanRow> rows, const Correction* correction) {
  ByRole<std::string_view> fields;
  for (std::size_t r = 0; r < kRoles; ++r) {
    std::string_view& field = fields.values.at(r);
    if (correction != nullptr) field = correction->fields.values.at(r);
    // There are songs called "?" and "Unknown".
    const bool is_name = static_cast<Role>(r) <= Role::lyrics;
    for (const CleanRow& one : rows) {
      const std::string& value = one.row.fields.values.at(r);
      if (field.empty() && (is_name ? !trim(value).empty() : !is_unknown(value))) field = value;
    }
  }
  return fields;
}

}  // namespace

const Schema& songs_schema() {
  using enum Type;
  static const Schema schema{{"id", text, "The source's id, or else a digest of artist, title and text."},
                             {"title", text, ""},
                             {"artist", text, ""},
                             {"year", integer, "Of release, or else of first appearance."},
                             {"genre", text, "The commonest coarse genre, by the study's genres.csv."},
                             {"genres", text, "All its genres, joined by semicolons."},
                             {"language", text, "An ISO 639-1 code: the input's, or else detected."},
                             {"explicit", flag, "As the input gives it."},
                             {"status", text, "ok (analysed), instrumental, missing, not_a_song or excluded."},
                             {"family", text, "The lowest id among the versions of this song."},
                             {"appearances", integer, "How many rows it merges."},
                             {"lyrics", text, "Cleaned, with an empty line between stanzas."},
                             {"raw_lyrics", text, "As given."},
                             {"sections", text, "Each stanza's label, joined by semicolons."},
                             {"line_times", text, "Each line's time in seconds, joined by semicolons."},
                             {"conllu", text, "The user's own tagging."},
                             {"lyrics_source", text, "input, corrections, or the service that `enrich` asked."},
                             {"genre_source", text, "Likewise."},
                             {"explicit_source", text, "Likewise."}};
  return schema;
}

Schema SongTable::schema() const {
  Schema schema = songs_schema();
  std::set<std::string> taken;  // DuckDB and spreadsheets do not tell cases apart.
  for (const ColumnSpec& column : schema) taken.insert(column.name);
  for (ColumnSpec column : columns_->schema()) {
    while (!taken.insert(ascii_lower(column.name)).second) column.name = "source_" + column.name;
    schema.push_back(column);
  }
  return schema;
}

void SongTable::add(Table& table, const MergedSong& song, std::string_view family, const Correction* correction) const {
  std::vector<CleanRow> rows;
  for (const auto* list : {&song.rows, &song.joined}) {
    for (const std::int32_t row : *list) rows.push_back((*spool_)[row]);
  }
  ByRole<std::string_view> fields = first_known(rows, correction);
  const auto corrected = [&](Role role) { return correction != nullptr && !correction->fields[role].empty(); };

  // Puts what was fetched into a gap, and says where the value now comes from.
  const auto fill = [&](Role role, bool is_corrected, bool is_known) -> std::string_view {
    if (is_corrected || is_known) return is_corrected ? "corrections" : "input";
    if (correction == nullptr || correction->fetched[role].empty()) return "";
    fields[role] = correction->fetched[role];
    return correction->fetched_from[role];
  };
  Lyrics lyrics = rows.front().lyrics;
  const std::array sources{
      fill(Role::lyrics, corrected(Role::lyrics), lyrics.status != Status::missing),
      fill(Role::genres, corrected(Role::genre),
           !fields[Role::genre].empty() || !genre_names(fields[Role::genres]).empty()),
      fill(Role::is_explicit, corrected(Role::is_explicit), parse_explicit(fields[Role::is_explicit]).has_value())};
  std::string language = rows.front().detected_language;
  if (correction != nullptr && !correction->lyrics_for(lyrics.status).empty()) {
    lyrics = clean_lyrics(fields[Role::lyrics], fields[Role::title]);
    language = detect_language(lyrics.text, Words(lyrics.text));
  }
  if (!fields[Role::language].empty()) language = language_code(fields[Role::language]);
  if (correction != nullptr && correction->exclude) lyrics.status = Status::excluded;

  auto year =
      corrected(Role::year) ? year_in(fields[Role::year]) : earliest_year(std::span(rows).first(song.rows.size()));
  if (!year) year = earliest_year(rows);

  const auto own_genres = genre_names(fields[Role::genre]);
  const auto listed_genres = genre_names(fields[Role::genres]);
  const std::string genre = genres_->commonest(own_genres.empty() ? listed_genres : own_genres);
  std::vector<std::string> genres;
  for (const auto* list : {&own_genres, &listed_genres}) {
    for (const std::string& name : *list) {
      if (std::string usual = usual_spelling(name); std::ranges::find(genres, usual) == genres.end())
        genres.push_back(std::move(usual));
    }
  }

  const std::string title = plain_name(fields[Role::title]);
  const std::string artist = plain_name(fields[Role::artist]);
  const std::string all_genres = join(genres, ";");
  std::vector<Cell> cells{song.id,
                          title,
                          artist,
                          year,
                          genre,
                          all_genres,
                          language,
                          parse_explicit(fields[Role::is_explicit]),
                          status_name(lyrics.status),
                          family,
                          song.rows.size(),
                          lyrics.text,
                          fields[Role::lyrics],
                          lyrics.sections,
                          lyrics.times,
                          fields[Role::tagging]};
  cells.insert(cells.end(), sources.begin(), sources.end());
  const std::size_t ours = cells.size();
  cells.resize(ours + columns_->schema().size());
  for (const CleanRow& one : rows) {
    const auto values = columns_->values(one.row);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (cells[ours + i].is_null()) cells[ours + i] = columns_->typed(i, values[i]);
    }
  }
  table.add_row(cells);
}

}  // namespace vl
