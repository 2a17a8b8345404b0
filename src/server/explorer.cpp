#include "server/explorer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "app/interface.hpp"
#include "app/registry.hpp"
#include "app/report/report.hpp"
#include "app/tables.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "study/decisions.hpp"
#include "table/condition.hpp"
#include "table/print.hpp"
#include "text/slurs.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

using nlohmann::json;

constexpr std::size_t kMostRows = 2000;
constexpr std::size_t kQueuePage = 20;

json rows_json(const Table& table) { return json::parse(printed(table, Format::json)); }

std::string written_at(const Path& file) {
  std::error_code absent;
  return fmt::format("{} ", last_write_time(file, absent).time_since_epoch().count());
}

}  // namespace

struct Explorer::Songs {
  explicit Songs(const Study& study)
      : corpus(study.corpus_folder(), {}),
        concordance(corpus, true),
        genres(group_values(corpus.all(&Song::genre)).names) {
    const Table& table = corpus.table();
    for (std::int32_t row = 0; row < static_cast<std::int32_t>(table.rows()); ++row) {
      row_of[table["id"][row].text()] = row;
      names.push_back(folded(table["title"][row].to_string() + " " + table["artist"][row].to_string()));
    }
  }

  Corpus corpus;
  Concordance concordance;
  std::vector<std::string> genres;
  std::unordered_map<std::string_view, std::int32_t> row_of;
  std::vector<std::string> names;
};

Explorer::Explorer(const Study& study, const Arguments& arguments) : study_(&study), arguments_(&arguments) {
  for (const std::string& name : analysis_names()) results_[name];
  (void)Policy(arguments.screen.policy);
}

std::string Explorer::stamp(std::initializer_list<std::string> analyses) const {
  std::string all = written_at(study_->corpus_folder() / "manifest.json");
  for (const std::string& name : analyses)
    all += written_at(study_->result_folder(arguments_->run.run, name) / "manifest.json");
  return all;
}

std::string Explorer::masked(std::string text) const {
  return arguments_->run.show_slurs ? text : mask_slurs(std::move(text));
}

std::shared_ptr<Explorer::Songs> Explorer::current_songs() {
  if (!has_songs()) throw InputError("the study has no songs yet", "Add a file first.");
  return songs_.get(stamp(), [&] {
    const auto held = study_->lock();
    return std::make_shared<Songs>(*study_);
  });
}

std::shared_ptr<MeaningSearch> Explorer::meaning_search() {
  const auto both = meaning_.get(stamp({"communities", "topics"}), [&] {
    const auto songs = current_songs();
    const auto has_vectors = [&](const char* name) {
      const auto saved = SavedResult::find(study_->result_folder(arguments_->run.run, name));
      return saved && saved->manifest().corpus == songs->corpus.manifest().digest && !saved->manifest().model.empty() &&
             saved->manifest().options.at("song_vector") == "chunks" && saved->manifest().options.at("where").empty();
    };
    // Embedding every song is work for a job, not for a request.
    if (!has_vectors("communities") && !has_vectors("topics"))
      throw InputError("searching by meaning needs the songs' vectors", "Run Topics first, with its defaults.");
    return std::make_shared<std::pair<std::shared_ptr<Songs>, MeaningSearch>>(
        std::piecewise_construct, std::tuple(songs), std::tie(*study_, songs->corpus, arguments_->run, context_));
  });
  return {both, &both->second};
}

std::shared_ptr<const Screener> Explorer::screener() {
  const ScreenOptions& options = arguments_->screen;
  return screener_.get(stamp({"explicit"}) + written_at(study_->decisions_file()) + written_at(options.policy), [&] {
    const bool has_run = has_songs() && exists(study_->run_folder(arguments_->run.run));
    return std::make_shared<Screener>(options.policy, has_songs() ? study_ : nullptr,
                                      has_run ? arguments_->run.run : "", !has_run, context_);
  });
}

void Explorer::warm_up() {
  std::vector<std::function<void()>> loads{[&] { (void)current_songs(); }};
  for (const auto& [name, memo] : results_) loads.emplace_back([&] { (void)result(name); });
  loads.insert(loads.end(),
               {[&] { (void)meaning_search()->find("a song", 1, false, {}); }, [&] { (void)review_queue(); }});
  for (const auto& load : loads) {
    try {
      load();
    } catch (const std::exception&) {
      continue;  // Whoever asks for it will be told.
    }
  }
}

json Explorer::overview() {
  json all{{"name", std::filesystem::canonical(study_->folder()).filename().string()},
           {"summary", ""},
           {"analyses", json::array()}};
  if (!has_songs()) return all;
  const auto songs = current_songs();
  all["summary"] = songs->corpus.manifest().summary();
  all["genres"] = songs->genres;
  for (const auto& analysis : all_analyses()) {
    const AnalysisInfo& info = analysis->info();
    const auto saved = SavedResult::find(study_->result_folder(arguments_->run.run, info.name));
    const char* state = saved && saved->manifest().corpus == songs->corpus.manifest().digest ? "ready" : "outdated";
    all["analyses"].push_back({{"name", info.name}, {"title", info.title}, {"state", saved ? state : "not run"}});
  }
  return all;
}

std::shared_ptr<const std::string> Explorer::result(const std::string& analysis) {
  (void)make_analysis(analysis);
  return results_.at(analysis).get(stamp({analysis}), [&] {
    return std::make_shared<std::string>(masked(result_json(*study_, arguments_->run.run, analysis)));
  });
}

std::string Explorer::view(const std::string& name, const std::vector<std::string>& conditions,
                           std::span<const std::string> of_songs) {
  const auto songs = current_songs();
  std::vector<bool> is_kept(songs->corpus.table().rows());
  for (const std::int32_t row : rows_where(songs->corpus.table(), of_songs)) is_kept[row] = true;
  Table first;
  std::size_t count = 0;
  scan_table(*study_, name, {.where = conditions, .run = arguments_->run.run}, [&](const Table& batch) {
    if (first.columns().empty()) first = Table(batch.schema());
    std::vector<std::int32_t> rows = indices(batch.rows());
    if (const Column* id = batch.find("id"); id != nullptr && !of_songs.empty()) {
      std::erase_if(rows, [&](std::int32_t row) {
        const auto found = songs->row_of.find((*id)[row].text());
        return found == songs->row_of.end() || !is_kept[found->second];
      });
    }
    count += rows.size();
    rows.resize(std::min(rows.size(), kMostRows - first.rows()));
    first.append(batch, rows);
  });
  return table_json(table_spec(name), first, count);
}

json Explorer::ids(std::span<const std::string> conditions) {
  const auto songs = current_songs();
  const Column& id = songs->corpus.table()["id"];
  json all = json::array();
  for (const std::int32_t row : rows_where(songs->corpus.table(), conditions)) all.push_back(id[row].text());
  return all;
}

std::string Explorer::songs(const std::string& query, const std::string& by, std::span<const std::string> conditions) {
  constexpr std::size_t kMostLines = 500;
  constexpr std::size_t kNearest = 40;
  const auto songs = current_songs();
  if (!trim(query).empty() && by != "names") {
    const bool is_exact = by == "words";
    Table found = is_exact ? songs->concordance.find(query, kMostLines, conditions)
                           : meaning_search()->find(query, kNearest, false, conditions);
    found = found.with_columns(std::vector<std::string>{"title", "artist", "year", is_exact ? "line" : "score", "id"});
    return table_json({.name = "search"}, found,
                      found.rows() == kMostLines ? std::nullopt : std::optional(found.rows()));
  }
  const Table& all = songs->corpus.table();
  std::vector<std::int32_t> rows = rows_where(all, conditions);
  std::erase_if(rows, [&, wanted = folded(query)](std::int32_t row) {
    return songs->names[row].find(wanted) == std::string::npos;
  });
  const Table first = all.with_rows(std::span(rows).first(std::min(rows.size(), kMostRows)));
  return table_json({.name = "songs"},
                    first.with_columns(std::vector<std::string>{"title", "artist", "year", "genre", "language",
                                                                "explicit", "status", "id"}),
                    rows.size());
}

json Explorer::judged(const ScreenedSong& song) {
  const auto judge = screener();
  return {{"judged", rows_json(Screening(*judge, false).of({&song, 1}))[0]},
          {"matches", rows_json(Screening(*judge, true).of({&song, 1}))}};
}

json Explorer::song(const std::string& id) {
  const auto songs = current_songs();
  const auto found = songs->row_of.find(id);
  if (found == songs->row_of.end())
    throw InputError(fmt::format("no song has the id \"{}\"", id), "The songs may have changed; reload the page.");
  const std::span row(&found->second, 1);
  json answer = judged(songs_in(songs->corpus.table(), row)[0]);
  answer["song"] = rows_json(songs->corpus.table().with_rows(row))[0];
  return answer;
}

json Explorer::screen(const std::string& lyrics) {
  const ScreenedSong song{.lyrics = clean_lyrics(lyrics, "")};
  json answer = judged(song);
  answer["lyrics"] = song.lyrics.text;
  return answer;
}

json Explorer::review_queue() {
  constexpr std::size_t kBatch = 4096;
  const auto songs = current_songs();
  const Table& all = songs->corpus.table();
  const auto queue = queue_.get(stamp({"explicit"}) + written_at(arguments_->screen.policy), [&] {
    const Screener undecided = screener()->without_decisions();
    Screening screening(undecided, false);
    auto waiting = std::make_shared<Table>(verdicts_schema());
    const std::vector<std::int32_t> rows = indices(all.rows());
    for (std::size_t first = 0; first < rows.size(); first += kBatch) {
      const Table verdicts =
          screening.of(songs_in(all, std::span(rows).subspan(first, std::min(kBatch, rows.size() - first))));
      waiting->append(verdicts, rows_where(verdicts, std::vector<std::string>{"verdict=review"}));
    }
    return waiting;
  });
  const Table decisions = read_decisions(*study_);
  std::unordered_set<std::string_view> decided;
  for (std::size_t row = 0; row < decisions.rows(); ++row) {
    const auto song = songs->row_of.find(decisions["id"][row].text());
    if (song != songs->row_of.end() &&
        lyrics_digest(all["lyrics"][song->second].text()) == decisions["lyrics_digest"][row].text())
      decided.insert(song->first);
  }
  std::vector<std::int32_t> rows = indices(queue->rows());
  std::erase_if(rows, [&, id = &(*queue)["id"]](std::int32_t row) { return decided.contains((*id)[row].text()); });
  return {{"waiting", rows.size()},
          {"songs", rows_json(queue->with_rows(std::span(rows).first(std::min(rows.size(), kQueuePage))))}};
}

}  // namespace vl
