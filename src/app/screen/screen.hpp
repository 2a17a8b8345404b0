#pragma once

#include <functional>
#include <span>
#include <string>

#include "app/screen/screener.hpp"
#include "core/fields.hpp"
#include "core/parallel.hpp"
#include "study/import/source.hpp"
#include "table/table.hpp"

namespace vl {

struct ScreenOptions {
  std::string study;
  std::string policy;
  bool lexicon_only = false;
  bool matches = false;
  std::string part;
};

void describe(Fields& fields, ScreenOptions& options);

[[nodiscard]] const Schema& verdicts_schema();
[[nodiscard]] const Schema& matches_schema();

using SongSink = std::function<void(std::span<const ScreenedSong>)>;

/// These hand over songs in order, in batches.
void read_input_songs(std::span<const std::string> inputs, const ImportOptions& options, const Context& context,
                      const SongSink& sink);
/// `part` is empty, or as in 2/8.
void read_study_songs(const Study& study, std::span<const std::string> conditions, const std::string& part,
                      const Context& context, const SongSink& sink);
/// Those rows of a songs table.
[[nodiscard]] std::vector<ScreenedSong> songs_in(const Table& songs, std::span<const std::int32_t> rows);

/// Makes the table of verdicts or, with `list_matches`, that of matches, from batch after batch.
class Screening {
 public:
  Screening(const Screener& screener, bool list_matches) : screener_(&screener), list_matches_(list_matches) {}
  [[nodiscard]] Table of(std::span<const ScreenedSong> songs);

 private:
  const Screener* screener_;
  bool list_matches_;
  PerThread<Lexicon::Memory> memory_;
};

[[nodiscard]] Table lexicon_table(const Policy& policy);

}  // namespace vl
