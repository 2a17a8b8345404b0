#include "study/decisions.hpp"

#include <fmt/chrono.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/groups.hpp"
#include "table/parquet.hpp"
#include "text/unicode.hpp"

namespace vl {

const Schema& decisions_schema() {
  static const Schema schema{{"id"},
                             {"title"},
                             {"artist"},
                             {"verdict", Type::text, "clean or explicit."},
                             {"comment"},
                             {"decided", Type::text, "When, in UTC."},
                             {"lyrics_digest", Type::text, "Of the text that was judged."}};
  return schema;
}

Table read_decisions(const Study& study) {
  return exists(study.decisions_file()) ? read_parquet(study.decisions_file()) : Table(decisions_schema());
}

std::string lyrics_digest(std::string_view lyrics) { return lyrics.empty() ? "" : digest_of(lyrics).hex(); }

void decide(const Study& study, const std::string& id, const std::string& verdict, const std::string& comment) {
  if (verdict != "clean" && verdict != "explicit" && verdict != "undecided")
    throw InputError(fmt::format("a verdict cannot be \"{}\"", verdict),
                     "Give clean or explicit, or undecided to take one back.");
  if (find_invalid_utf8(comment) != std::string::npos) throw InputError("the comment is not UTF-8", "Type it again.");
  const auto held = study.lock();
  const Table earlier = read_decisions(study);
  std::vector<std::int32_t> others = indices(earlier.rows());
  std::erase_if(others, [&](std::int32_t row) { return earlier["id"][row].text() == id; });
  Table decisions = earlier.with_rows(others);
  const std::string now =
      fmt::format("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
  const Table song = read_parquet_row(study.corpus_folder() / "songs.parquet", "id", id);
  if (song.rows() == 0) throw InputError(fmt::format("no song has the id \"{}\"", id), "The songs table lists them.");
  if (verdict != "undecided")
    decisions.add_row(
        {id, song["title"][0], song["artist"][0], verdict, comment, now, lyrics_digest(song["lyrics"][0].text())});
  replace_parquet(study.decisions_file(), decisions);
}

}  // namespace vl
