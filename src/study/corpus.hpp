#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/groups.hpp"
#include "table/table.hpp"

namespace vl {

/// The corpus folder's manifest.json.
struct CorpusManifest {
  struct Input {
    std::string name;
    std::size_t files = 0;
    std::string digest;
    std::map<std::string, std::string> options;
  };

  /// Of the songs table. A result made from another is outdated.
  std::string digest;
  /// Of corrections.csv and genres.csv, as they were applied.
  std::string edits;
  std::size_t rows = 0;
  std::size_t merged = 0;
  std::size_t set_aside = 0;
  std::map<std::string, std::size_t> by_status;
  std::vector<Input> inputs;

  /// Such as "25,876 rows gave 7,988 songs with lyrics; ...".
  [[nodiscard]] std::string summary() const;
};

[[nodiscard]] CorpusManifest read_corpus_manifest(const Path& folder);
void write_corpus_manifest(const Path& folder, const CorpusManifest& manifest);

/// Views into a Corpus's table.
struct Song {
  std::string_view id;
  std::string_view title;
  std::string_view artist;
  std::string_view genre;
  std::string_view language;
  std::string_view family;
  std::string_view lyrics;
  std::optional<int> year;
};

/// The songs to analyse: those with the status ok that meet the conditions. They are in order of id, so that no
/// result depends on the order of an input's rows.
class Corpus {
 public:
  Corpus(const Path& folder, std::span<const std::string> conditions);
  Corpus(const Corpus&) = delete;
  Corpus& operator=(const Corpus&) = delete;
  ~Corpus() = default;

  [[nodiscard]] const CorpusManifest& manifest() const { return manifest_; }
  [[nodiscard]] std::size_t size() const { return songs_.size(); }
  [[nodiscard]] const std::vector<Song>& songs() const { return songs_; }
  [[nodiscard]] const Song& operator[](std::size_t i) const { return songs_[i]; }
  /// The songs table but for raw_lyrics, with the rows of every status.
  [[nodiscard]] const Table& table() const { return table_; }
  /// Any column of the songs table but raw_lyrics. Read it through `cell`.
  [[nodiscard]] const Column& column(std::string_view name) const { return table_[name]; }
  [[nodiscard]] bool has_column(std::string_view name) const { return table_.find(name) != nullptr; }
  /// The song's row in the songs table.
  [[nodiscard]] std::int32_t row_of(std::size_t song) const { return rows_[song]; }
  [[nodiscard]] Cell cell(const Column& column, std::size_t song) const { return column[rows_[song]]; }
  [[nodiscard]] std::vector<std::string_view> all(std::string_view Song::* field) const;

 private:
  CorpusManifest manifest_;
  Table table_;
  std::vector<std::int32_t> rows_;
  std::vector<Song> songs_;
};

/// Songs grouped by a value, the largest group first.
struct Grouping {
  /// Negative where the value is empty.
  Labels label;
  std::vector<std::string> names;
};

/// Values that differ only in case are one group, under the first spelling.
[[nodiscard]] Grouping group_values(std::span<const std::string_view> values);

/// Who wrote each song, as far as is known: its artist, or else itself. Every version of a song counts as the first's.
[[nodiscard]] Labels authors_of(const Corpus& corpus);

/// What to resample so that neither a prolific artist nor a much covered song can make a finding.
struct Units {
  Labels label;
  /// "artist" or, with too few artists to resample, "song".
  std::string name;
};
[[nodiscard]] Units resampling_units(const Corpus& corpus);

}  // namespace vl
