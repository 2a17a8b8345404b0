#include "app/search.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "analyses/song_vectors.hpp"
#include "app/registry.hpp"
#include "app/runner.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "table/condition.hpp"
#include "text/lyrics.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace vl {
namespace {

constexpr std::size_t kNearestSongs = 10;

/// Whole words in any case, where * stands for any letters. Scripts without spaces match anywhere.
std::string pattern_for(const std::string& query) {
  std::string pattern;
  for (const std::string_view part : split(query, '*'))
    pattern += R"([\pL\pM\pN]*)" + RE2::QuoteMeta(replace_all(part, "’", "'"));
  pattern = replace_all(pattern.substr(pattern.find('*') + 1), "\\'", "['’]");
  static const RE2 unspaced(R"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}])");
  if (RE2::PartialMatch(query, unspaced)) return "(?i)(" + pattern + ")";
  return R"((?i)(?:^|[^\pL\pM\pN])()" + pattern + R"()(?:$|[^\pL\pM\pN]))";
}

std::string checked_query(const std::string& query) {
  std::string words = find_invalid_utf8(query) == std::string::npos ? composed(collapse_spaces(query)) : "";
  if (Words(words).empty()) throw InputError("the query has no words", "Give a word or a phrase, in quotes.");
  return words;
}

std::vector<std::int32_t> songs_where(const Corpus& corpus, std::span<const std::string> conditions) {
  std::vector<std::int32_t> songs = indices(corpus.size());
  const std::vector<std::int32_t> rows = rows_where(corpus.table(), conditions);
  std::erase_if(songs, [&](std::int32_t song) {
    return !conditions.empty() && !std::ranges::binary_search(rows, corpus.row_of(song));
  });
  return songs;
}

const Schema& concordance_schema() {
  static const Schema schema{
      {"id"},    {"title"}, {"artist"}, {"year", Type::integer}, {"line_number", Type::integer}, {"left"},
      {"match"}, {"right"}, {"line"}};
  return schema;
}

void add_lines(const Song& song, const RE2& pattern, Table& found) {
  std::size_t number = 0;
  for (const std::string_view line : lines_of(song.lyrics)) {
    ++number;
    std::array<std::string_view, 2> groups;
    for (std::size_t from = 0; pattern.Match(line, from, line.size(), RE2::UNANCHORED, groups.data(), 2);) {
      const std::size_t start = groups[1].data() - line.data();
      from = start + groups[1].size();
      found.add_row({song.id, song.title, song.artist, song.year, number, trim(line.substr(0, start)), groups[1],
                     trim(line.substr(from)), line});
    }
  }
}

/// The longest run of ASCII letters and spaces, in lower case, which any match must hold.
std::string sure_part(const std::string& query) {
  std::string plain = ascii_lower(query);
  std::ranges::replace_if(plain, [](char byte) { return byte != ' ' && (byte < 'a' || byte > 'z'); }, '*');
  return std::string(std::ranges::max(split(plain, '*'), {}, &std::string_view::size));
}

/// The study's own, whose vectors are already cached, unless the user names another.
std::unique_ptr<Encoder> encoder_for(const Study& study, const Corpus& corpus, const RunOptions& options,
                                     const Context& context) {
  EncoderOptions chosen = options.encoder;
  for (const std::string& name : analysis_names()) {
    const auto saved = SavedResult::find(study.result_folder(options.run, name));
    if (chosen.model != "auto" || !saved || saved->manifest().model.empty()) continue;
    const auto& model = saved->manifest().model;
    chosen.model = model.at("source");
    if (chosen.precision == "auto") chosen.precision = model.at("precision");
    if (chosen.prefix.empty()) chosen.prefix = model.at("prefix");
  }
  if (chosen.model == "auto") chosen.model = model_suiting(corpus);
  return std::make_unique<Encoder>(chosen, context);
}

float cosine(std::span<const float> a, std::span<const float> b) {
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b) + 1e-30F);
}

}  // namespace

Concordance::Concordance(const Corpus& corpus, bool for_many)
    : corpus_(&corpus),
      lower_(parallel_map(
          for_many ? corpus.size() : 0, [&](std::size_t i) { return ascii_lower(corpus[i].lyrics); }, 256)) {}

Table Concordance::find(const std::string& query, std::size_t limit, std::span<const std::string> conditions) const {
  constexpr std::size_t kRun = 128;
  const std::string words = checked_query(query);
  const RE2 pattern(pattern_for(words), RE2::Quiet);
  if (!pattern.ok()) throw InputError("the query is too long", "Search for a word or a phrase.");
  const std::string sure = sure_part(words);
  const std::vector<std::int32_t> songs = songs_where(*corpus_, conditions);
  std::vector<Table> runs(divide_up(songs.size(), kRun), Table(concordance_schema()));
  // Runs start in order, so once there are enough lines, later runs cannot hold the first.
  std::atomic<std::size_t> last_needed = SIZE_MAX;
  std::mutex mutex;
  std::size_t lines = 0;
  std::size_t latest = 0;
  parallel_runs(songs.size(), kRun, [&](std::size_t begin, std::size_t end) {
    if (begin > last_needed) return;
    for (const std::int32_t i : std::span(songs).subspan(begin, end - begin)) {
      if (!lower_.empty() && ::memmem(lower_[i].data(), lower_[i].size(), sure.data(), sure.size()) == nullptr)
        continue;
      if (RE2::PartialMatch((*corpus_)[i].lyrics, pattern)) add_lines((*corpus_)[i], pattern, runs[begin / kRun]);
    }
    const std::scoped_lock lock(mutex);
    latest = std::max(latest, begin);
    lines += runs[begin / kRun].rows();
    if (lines >= limit) last_needed = latest;
  });
  Table table(concordance_schema());
  for (const Table& found : runs) table.append(found, indices(std::min(found.rows(), limit - table.rows())));
  return table;
}

MeaningSearch::MeaningSearch(const Study& study, const Corpus& corpus, const RunOptions& options,
                             const Context& context)
    : corpus_(&corpus),
      encoder_(encoder_for(study, corpus, options, context)),
      cache_(study.cache_folder(), *encoder_, context),
      songs_(corpus_vectors(corpus, {}, cache_)) {}

Table MeaningSearch::find(const std::string& query, std::size_t limit, bool with_lines,
                          std::span<const std::string> conditions) {
  const Corpus& corpus = *corpus_;
  const std::string words = checked_query(query);
  const Matrix wanted = encoder_->encode(std::vector<std::string_view>{words}, nullptr);
  std::vector<float> scores =
      parallel_map(corpus.size(), [&](std::size_t i) { return cosine(songs_.row(i), wanted.values()); }, 1024);
  std::vector<std::int32_t> order = songs_where(corpus, conditions);
  const auto keep_best = [&](std::size_t count) {
    std::ranges::stable_sort(order, std::greater(), [&](std::int32_t i) { return scores[i]; });
    order.resize(std::min(order.size(), count));
  };
  // Lines are embedded only for the likeliest songs, which then rank by song and best line together.
  keep_best(std::max(2 * kNearestSongs, limit + kNearestSongs));
  std::vector<std::string_view> lines;
  std::vector<std::int32_t> owners;
  for (const std::int32_t song : order) {
    if (with_lines) std::ranges::copy(distinct_lines(corpus[song].lyrics), std::back_inserter(lines));
    owners.resize(lines.size(), song);
  }
  std::map<std::int32_t, std::pair<float, std::string_view>> best;
  const std::scoped_lock lock(mutex_);
  const std::vector<const float*> vectors = with_lines ? cache_.vectors(lines) : std::vector<const float*>();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::pair candidate(cosine({vectors[i], songs_.columns()}, wanted.values()), lines[i]);
    auto& kept = best.try_emplace(owners[i], candidate).first->second;
    kept = std::max(kept, candidate);
  }
  for (const auto& [song, line] : best) scores[song] = (scores[song] + line.first) / 2;
  keep_best(limit);

  Table table({{"id"}, {"title"}, {"artist"}, {"year", Type::integer}, {"score", Type::real}, {"line"}});
  for (const std::int32_t i : order)
    table.add_row({corpus[i].id, corpus[i].title, corpus[i].artist, corpus[i].year, scores[i], best[i].second});
  return table;
}

void describe(Fields& fields, SearchOptions& options) {
  fields.add("exact", options.exact, "Lists every line with these very words, in any case. * stands for any letters.");
  fields.add("limit", options.limit, "The most rows to print. 0 is 10 songs, or every line with --exact.").at_least(0);
  fields.add("lines", options.lines, "Also finds each song's nearest line, and ranks by both. Without, it is quicker.");
}

Table search_songs(const Study& study, const std::string& query, const SearchOptions& search, const RunOptions& options,
                   const Context& context) {
  (void)checked_query(query);
  const Corpus corpus(study.corpus_folder(), options.where);
  if (search.exact) return Concordance(corpus, false).find(query, search.limit == 0 ? SIZE_MAX : search.limit, {});
  require_songs(corpus, 1, "a search", "Import songs with lyrics, or loosen --where.");
  return MeaningSearch(study, corpus, options, context)
      .find(query, search.limit == 0 ? kNearestSongs : search.limit, search.lines, {});
}

}  // namespace vl
