#include "study/corpus.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/strings.hpp"
#include "study/json_file.hpp"
#include "table/condition.hpp"
#include "table/parquet.hpp"
#include "text/unicode.hpp"
#include "text/word_index.hpp"

namespace vl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CorpusManifest::Input, name, files, digest, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CorpusManifest, digest, edits, rows, merged, set_aside, by_status, inputs)

CorpusManifest read_corpus_manifest(const Path& folder) {
  return read_json_file<CorpusManifest>(folder / "manifest.json");
}

void write_corpus_manifest(const Path& folder, const CorpusManifest& manifest) {
  write_json_file(folder / "manifest.json", manifest);
}

std::string CorpusManifest::summary() const {
  const auto with = [&](const char* status) { return by_status.contains(status) ? by_status.at(status) : 0; };
  std::vector<std::string> rest;
  for (const auto& [count, fate] : {std::pair{merged, "merged as repeats"},
                                    {with("missing"), "without lyrics"},
                                    {with("instrumental"), "instrumental"},
                                    {with("not_a_song"), "not songs"},
                                    {with("excluded"), "excluded"},
                                    {set_aside, "set aside"}}) {
    if (count > 0) rest.push_back(with_commas(count) + " " + fate);
  }
  return fmt::format("{} gave {} with lyrics{}.", counted(rows, "row"), counted(with("ok"), "song"),
                     rest.empty() ? "" : " (" + join(rest, ", ") + ")");
}

Corpus::Corpus(const Path& folder, std::span<const std::string> conditions)
    : manifest_(read_corpus_manifest(folder)),
      table_(read_parquet(folder / "songs.parquet", [](const std::string& name) { return name != "raw_lyrics"; })),
      rows_(rows_where(table_, conditions)) {
  const Column& status = table_["status"];
  const Column& id = table_["id"];
  std::erase_if(rows_, [&](std::int32_t row) { return status[row].text() != "ok"; });
  std::ranges::sort(rows_, {}, [&](std::int32_t row) { return id[row].text(); });
  songs_.resize(rows_.size());
  for (const auto& [name, field] : {std::pair{"id", &Song::id},
                                    {"title", &Song::title},
                                    {"artist", &Song::artist},
                                    {"genre", &Song::genre},
                                    {"language", &Song::language},
                                    {"family", &Song::family},
                                    {"lyrics", &Song::lyrics}}) {
    const Column& values = table_[name];
    for (std::size_t i = 0; i < size(); ++i) songs_[i].*field = cell(values, i).text();
  }
  const Column& year = table_["year"];
  for (std::size_t i = 0; i < size(); ++i) {
    if (!cell(year, i).is_null()) songs_[i].year = cell(year, i).integer();
  }
}

std::vector<std::string_view> Corpus::all(std::string_view Song::* field) const {
  std::vector<std::string_view> values;
  for (const Song& song : songs_) values.push_back(song.*field);
  return values;
}

Grouping group_values(std::span<const std::string_view> values) {
  WordIndex index;
  Labels labels;
  for (const std::string_view value : values) labels.push_back(value.empty() ? -1 : index.add(lower_case(value)));
  Grouping grouping{.label = numbered_by_size(labels), .names = std::vector<std::string>(index.size())};
  for (std::size_t i = values.size(); i-- > 0;) {
    if (grouping.label[i] >= 0) grouping.names[grouping.label[i]] = values[i];
  }
  return grouping;
}

Labels authors_of(const Corpus& corpus) {
  const Grouping artists = group_values(corpus.all(&Song::artist));
  const Labels family = group_values(corpus.all(&Song::family)).label;
  Labels authors(corpus.size());
  for (const auto& versions : members_of(family)) {
    const std::int32_t first = versions.front();
    const auto author = artists.label[first] >= 0 ? artists.label[first] : std::ssize(artists.names) + family[first];
    for (const std::int32_t song : versions) authors[song] = static_cast<std::int32_t>(author);
  }
  return numbered_by_size(authors);
}

Units resampling_units(const Corpus& corpus) {
  constexpr std::size_t kFewestArtists = 20;
  Labels authors = authors_of(corpus);
  const bool has_artists = std::ranges::any_of(corpus.songs(), [](const Song& song) { return !song.artist.empty(); });
  if (has_artists && count_groups(authors) >= kFewestArtists) return {.label = std::move(authors), .name = "artist"};
  return {.label = group_values(corpus.all(&Song::family)).label, .name = "song"};
}

}  // namespace vl
