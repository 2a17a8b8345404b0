#include "app/enrich/enrich.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/enrich/service.hpp"
#include "app/report/report.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "study/import/corrections.hpp"
#include "study/import/import.hpp"
#include "study/reply_cache.hpp"
#include "table/condition.hpp"
#include "table/parquet.hpp"

namespace vl {
namespace {

struct Kind {
  const char* name;
  Role role;
  /// The songs table's column that it fills.
  const char* column;
  std::unique_ptr<Service> (*make)(const EnrichOptions&);
};

constexpr std::array<Kind, 3> kKinds{{{"lastfm", Role::genres, "genre", make_lastfm},
                                      {"spotify", Role::is_explicit, "explicit", make_spotify},
                                      {"lrclib", Role::lyrics, "lyrics", make_lrclib}}};

const Column* duration_column(const Table& songs) {
  static const std::set<std::string> names{"duration",    "durationms", "durations", "durationsec",   "durationseconds",
                                           "length",      "lengthms",   "runtime",   "trackduration", "trackdurationms",
                                           "tracklength", "durata",     "duración"};
  for (const Column& column : songs.columns()) {
    std::string name = ascii_lower(column.name());
    std::erase_if(name, [](unsigned char byte) { return byte < 'a'; });
    if (names.contains(name)) return &column;
  }
  return nullptr;
}

std::vector<std::pair<std::string, Track>> tracks_lacking(const Study& study, const Kind& kind,
                                                          std::span<const std::string> conditions, bool refresh) {
  std::vector<std::pair<std::string, Track>> tracks;
  scan_parquet(study.corpus_folder() / "songs.parquet", [&](const Table& songs) {
    const Column* duration = duration_column(songs);
    const Column* source = songs.find(std::string(kind.column) + "_source");
    for (const std::int32_t row : rows_where(songs, conditions)) {
      const std::string_view status = songs["status"][row].text();
      const bool lacks =
          kind.role == Role::lyrics ? status == "missing" : songs[kind.column][row].is_null() && status != "excluded";
      if (!lacks && !(refresh && source != nullptr && (*source)[row].text() == kind.name)) continue;
      tracks.emplace_back(songs["id"][row].text(),
                          Track{songs["title"][row].to_string(), songs["artist"][row].to_string(),
                                duration == nullptr ? std::nullopt : parse_duration((*duration)[row].to_string())});
    }
  });
  return tracks;
}

Answer answer_for(const Track& track, Service& service, const EnrichOptions& options, const ReplyCache& cache) {
  if (track.title.empty() || track.artist.empty()) return {"", "it has no title or no artist"};
  const Digest question = Hasher()
                              .add(options.from)
                              .add(options.url)
                              .add(track.title)
                              .add(track.artist)
                              .add(fmt::to_string(track.seconds.value_or(0)))
                              .digest();
  if (const auto known = options.refresh ? std::nullopt : cache.find(question))
    return {known->substr(known->find('\n') + 1), known->substr(0, known->find('\n'))};
  try {
    Answer answer = service.ask(track);
    cache.store(question, answer.note + "\n" + answer.value);
    return answer;
  } catch (const nlohmann::json::exception&) {
    throw Error(fmt::format("the reply of {} is not in the form that it documents", options.from),
                "Check --url, or run this again later.");
  }
}

/// These rows replace any earlier ones of the same song and service.
void keep(Study& study, const Table& fetched, const std::string& service, const Context& context) {
  if (fetched.rows() == 0) return;
  std::set<std::string_view> ids;
  for (std::size_t row = 0; row < fetched.rows(); ++row) ids.insert(fetched["id"][row].text());
  {
    const auto held = study.lock();
    const Table earlier = read_enriched(study.enriched_file());
    std::vector<std::int32_t> rows = indices(earlier.rows());
    std::erase_if(rows, [&](std::int32_t row) {
      return earlier["source"][row].text() == service && ids.contains(earlier["id"][row].text());
    });
    Table all = earlier.with_rows(rows);
    all.append(fetched, indices(fetched.rows()));
    replace_parquet(study.enriched_file(), all);
  }
  if (apply_edits(study, context)) refresh_reports(study);
}

}  // namespace

void describe(Fields& fields, EnrichOptions& options) {
  fields.add("from", options.from, "Genres from Last.fm, explicit flags from Spotify, or lyrics from LRCLIB.")
      .one_of({"lastfm", "spotify", "lrclib"});
  fields.add("url", options.url, "A mirror or proxy to ask in place of the service. It is sent the key.")
      .placeholder("URL");
  fields.add("pause", options.pause, "Seconds between calls.").at_least(0).at_most(60);
  fields.add("refresh", options.refresh, "Asks again about songs that were asked about before.");
}

std::string enrich(Study& study, EnrichOptions options, std::span<const std::string> conditions,
                   const Context& context) {
  const auto* const kind = std::ranges::find(kKinds, options.from, &Kind::name);
  if (kind == kKinds.end()) throw InputError("the option --from is missing", "Add --from lastfm, spotify or lrclib.");
  if (!options.url.empty()) options.url = base_url(options.url, "--url");
  const auto service = kind->make(options);
  const auto tracks = tracks_lacking(study, *kind, conditions, options.refresh);
  const ReplyCache cache(study.cache_folder());
  Table fetched(enriched_schema());
  std::map<std::string, std::size_t> misses;
  std::size_t found = 0;
  try {
    Progress progress(context, "Asking about songs", tracks.size());
    for (const auto& [id, track] : tracks) {
      const Answer answer = answer_for(track, *service, options, cache);
      fetched.add_row({id, track.title, track.artist, role_name(kind->role), kind->name, answer.note, answer.value});
      ++(answer.value.empty() ? misses[answer.note] : found);
      progress.advance();
    }
  } catch (const Error&) {
    with_cancellation(nullptr, [&] { keep(study, fetched, kind->name, context); });
    throw;
  }
  keep(study, fetched, kind->name, context);
  if (tracks.empty())
    return fmt::format("No song lacks its {}.\n", kind->role == Role::is_explicit ? "explicit flag" : kind->column);
  std::string summary = fmt::format("Filled in {} for {} of {}. The table enriched has each answer.\n", kind->column,
                                    with_commas(found), counted(tracks.size(), "song"));
  for (const auto& [note, count] : misses) summary += fmt::format("  - {}: {}\n", counted(count, "song"), note);
  return summary;
}

}  // namespace vl
