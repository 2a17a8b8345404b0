#pragma once

#include <map>
#include <string>
#include <vector>

#include "study/import/corrections.hpp"
#include "study/import/genres.hpp"
#include "study/import/merge.hpp"
#include "study/import/row_store.hpp"
#include "text/sketch.hpp"

namespace vl {

/// What an import's rows became. rows = songs of every status + merged + set_aside.
struct CorpusCounts {
  std::size_t rows = 0;
  std::size_t merged = 0;
  std::size_t set_aside = 0;
  std::map<std::string, std::size_t> by_status;
};

[[nodiscard]] const Schema& notes_schema();

/// Cleans rows as they arrive, then merges them and writes the corpus's tables into a folder.
class CorpusBuilder {
 public:
  CorpusBuilder(Path folder, std::vector<StoredSource> sources, GenreMap& genres, const Context& context);

  void add(std::vector<Row>& batch);
  [[nodiscard]] std::span<const RowKey> keys() const { return keys_; }
  [[nodiscard]] std::size_t source_of(std::size_t row) const { return origins_[row].source; }
  /// Forgets a row that a later version of its file replaces.
  void drop(std::size_t row);

  /// Warnings name only the sources of `round`.
  CorpusCounts write(const std::map<std::string, Correction>& corrections, int round);

 private:
  struct Origin {
    std::size_t source = 0;
    std::size_t number = 0;
    Status status = Status::missing;
    bool dropped = false;
    /// Why it was set aside, or how it was altered.
    std::vector<std::string> notes;
    bool lost_a_value = false;
  };

  [[nodiscard]] std::vector<std::string> families(std::span<const MergedSong> songs,
                                                  const std::map<std::string, Correction>& corrections) const;
  void write_songs(std::span<const MergedSong> songs, const std::map<std::string, Correction>& corrections,
                   CorpusCounts& counts) const;
  void write_rows(std::span<const MergedSong* const> song_of) const;
  void write_notes(std::span<const MergedSong* const> song_of, const std::map<std::string, Correction>& corrections,
                   CorpusCounts& counts) const;
  void warn(int round) const;

  Path folder_;
  std::vector<StoredSource> sources_;
  GenreMap* genres_;
  const Context* context_;
  Spool spool_;
  UserColumns columns_;
  std::vector<RowKey> keys_;
  std::vector<Origin> origins_;
  std::vector<Sketch> sketches_;
};

}  // namespace vl
