#include "app/search.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "analyses/song_vectors.hpp"
#include "app/registry.hpp"
#include "app/runner.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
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

Table concordance(const Corpus& corpus, const std::string& query, std::size_t limit) {
  const RE2 pattern(pattern_for(query), RE2::Quiet);
  if (!pattern.ok()) throw InputError("the query is too long", "Search for a word or a phrase.");
  const Schema schema{
      {"id"},    {"title"}, {"artist"}, {"year", Type::integer}, {"line_number", Type::integer}, {"left"},
      {"match"}, {"right"}, {"line"}};
  const auto hits = parallel_map(
      corpus.size(),
      [&](std::size_t i) {
        const Song& song = corpus[i];
        if (!RE2::PartialMatch(song.lyrics, pattern)) return Table();
        Table found(schema);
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
        return found;
      },
      256);
  Table table(schema);
  for (const Table& found : hits) {
    if (found.rows() > 0) table.append(found, indices(std::min(found.rows(), limit - table.rows())));
  }
  return table;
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

Table nearest(const Corpus& corpus, const std::string& query, std::size_t limit, VectorCache& cache) {
  const Matrix songs = corpus_vectors(corpus, {}, cache);
  const Matrix wanted = cache.encoder().encode(std::vector<std::string_view>{query}, nullptr);
  std::vector<float> scores =
      parallel_map(corpus.size(), [&](std::size_t i) { return cosine(songs.row(i), wanted.values()); }, 1024);
  std::vector<std::int32_t> order = indices(corpus.size());
  const auto keep_best = [&](std::size_t count) {
    std::ranges::stable_sort(order, std::greater(), [&](std::int32_t i) { return scores[i]; });
    order.resize(std::min(order.size(), count));
  };
  // Lines are embedded only for the likeliest songs, which then rank by song and best line together.
  keep_best(std::max(2 * kNearestSongs, limit + kNearestSongs));
  std::vector<std::string_view> lines;
  std::vector<std::int32_t> owners;
  for (const std::int32_t song : order) {
    std::ranges::copy(distinct_lines(corpus[song].lyrics), std::back_inserter(lines));
    owners.resize(lines.size(), song);
  }
  std::map<std::int32_t, std::pair<float, std::string_view>> best;
  const std::vector<const float*> vectors = cache.vectors(lines);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::pair candidate(cosine({vectors[i], songs.columns()}, wanted.values()), lines[i]);
    auto& kept = best.try_emplace(owners[i], candidate).first->second;
    kept = std::max(kept, candidate);
  }
  for (const std::int32_t song : order) scores[song] = (scores[song] + best[song].first) / 2;
  keep_best(limit);

  Table table({{"id"}, {"title"}, {"artist"}, {"year", Type::integer}, {"score", Type::real}, {"line"}});
  for (const std::int32_t i : order)
    table.add_row({corpus[i].id, corpus[i].title, corpus[i].artist, corpus[i].year, scores[i], best[i].second});
  return table;
}

}  // namespace

void describe(Fields& fields, SearchOptions& options) {
  fields.add("exact", options.exact, "Lists every line with these very words, in any case. * stands for any letters.");
  fields.add("limit", options.limit, "The most rows to print. 0 is 10 songs, or every line with --exact.").at_least(0);
}

Table search_songs(const Study& study, const std::string& query, const SearchOptions& search, const RunOptions& options,
                   const Context& context) {
  const std::string words = find_invalid_utf8(query) == std::string::npos ? composed(collapse_spaces(query)) : "";
  if (Words(words).empty()) throw InputError("the query has no words", "Give a word or a phrase, in quotes.");
  const Corpus corpus(study.corpus_folder(), options.where);
  if (search.exact) return concordance(corpus, words, search.limit == 0 ? SIZE_MAX : search.limit);
  require_songs(corpus, 1, "a search", "Import songs with lyrics, or loosen --where.");
  const auto encoder = encoder_for(study, corpus, options, context);
  VectorCache cache(study.cache_folder(), *encoder, context);
  return nearest(corpus, words, search.limit == 0 ? kNearestSongs : search.limit, cache);
}

}  // namespace vl
