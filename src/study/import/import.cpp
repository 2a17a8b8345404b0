#include "study/import/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "study/import/corpus_builder.hpp"

namespace vl {
namespace {

std::string content_or(const Path& path, const std::string& fallback) {
  return exists(path) ? read_file(path) : fallback;
}

std::string edits_digest(const Study& study, const std::optional<std::string>& genres) {
  Hasher hasher = Hasher()
                      .add(content_or(study.corrections_file(), empty_corrections()))
                      .add(genres ? *genres : content_or(study.genres_file(), ""));
  if (exists(study.enriched_file())) hasher.add(MappedFile(study.enriched_file()).bytes());
  return hasher.digest().hex();
}

/// Leaves in `sources` those that the study lacks, and adds them to `stored`.
void keep_new(std::vector<Source>& sources, std::vector<StoredSource>& stored, const ImportOptions& options,
              int round) {
  const auto digests =
      parallel_map(sources.size(), [&](std::size_t i) { return sources[i].digest(options).hex(); }, 64);
  std::unordered_set<std::string> known;
  std::unordered_map<std::string, std::size_t> latest;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    known.insert(stored[i].digest);
    if (!stored[i].path.empty()) latest[stored[i].path] = i;
  }
  std::vector<Source> fresh;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (known.contains(digests[i])) continue;
    if (const auto earlier = latest.find(sources[i].path); earlier != latest.end())
      stored[earlier->second].digest.clear();
    stored.push_back({sources[i].name, sources[i].path, sources[i].input, digests[i], round});
    fresh.push_back(std::move(sources[i]));
  }
  sources = std::move(fresh);
}

/// Drops the earlier rows that this round has again from the same file.
void drop_replaced(CorpusBuilder& builder, std::span<const StoredSource> stored, int round, const Context& context) {
  const auto keys = builder.keys();
  const auto path_of = [&](std::size_t row) -> const std::string& { return stored[builder.source_of(row)].path; };
  std::unordered_set<std::string> reread;
  for (const StoredSource& source : stored) {
    if (source.digest.empty()) reread.insert(source.path);
  }
  std::unordered_map<std::string, std::unordered_set<Digest, DigestHash>> identities;
  std::size_t kept = 0;
  std::string example;
  for (std::size_t row = keys.size(); row-- > 0;) {
    if (!reread.contains(path_of(row))) continue;
    // The same text under other columns or another title is the same row too.
    const std::array same{keys[row].identity(),
                          keys[row].text == 0 ? keys[row].identity() : Digest{.low = keys[row].text}};
    if (keys[row].round == round) {
      identities[path_of(row)].insert(same.begin(), same.end());
    } else if (const auto later = identities.find(path_of(row)); later != identities.end()) {
      if (keys[row].set_aside || later->second.contains(same[0]) || later->second.contains(same[1])) {
        builder.drop(row);
      } else if (kept++ == 0) {
        example = stored[builder.source_of(row)].name;
      }
    }
  }
  if (kept > 0) {
    context.warn(
        fmt::format("the study keeps {} that {} no longer has. To be rid of them, exclude them in corrections.csv or "
                    "import into a new study.",
                    counted(kept, "row"), example));
  }
}

}  // namespace

Import::Import(Study& study, std::span<const std::string> inputs, const ImportOptions& options, const Context& context)
    : study_(&study), lock_(study.folder() / ".import.lock") {
  const Path current = study.corpus_folder();
  const bool has_corpus = exists(current);
  std::vector<StoredSource> stored =
      has_corpus ? read_sources(current / "import.sources.parquet") : std::vector<StoredSource>();
  const std::size_t earlier = stored.size();
  const int round = stored.empty() ? 1 : stored.back().round + 1;
  std::vector<Source> sources = find_sources(inputs, context);
  keep_new(sources, stored, options, round);
  if (has_corpus && sources.empty() && read_corpus_manifest(current).edits == edits_digest(study, std::nullopt)) return;

  const auto corrections = read_corrections(study.corrections_file(), study.enriched_file());
  GenreMap genres(study.genres_file());
  const std::string genres_before = genres.csv();
  staging_.emplace(study);
  CorpusBuilder builder(staging_->path(), stored, genres, context);
  if (has_corpus)
    read_stored_rows(current / "import.rows.parquet", [&](std::vector<Row>& batch) { builder.add(batch); });
  bool has_lyrics = sources.empty();
  read_rows(sources, options, context, [&](std::vector<Row>& batch) {
    for (Row& row : batch) {
      row.source += earlier;
      has_lyrics = has_lyrics || (row.has_lyrics_column && !row.set_aside);
    }
    builder.add(batch);
  });
  if (!has_lyrics) {
    lacks_lyrics_.emplace(
        sources.front().name + " has no lyrics column",
        "Name it with --column lyrics=NAME. To add a track list or a table of metadata, use verselens import.");
  }
  drop_replaced(builder, stored, round, context);
  const CorpusCounts counts = builder.write(corrections, round);
  // A file that gains nothing stays as the user saved it.
  if (genres.csv() != genres_before || !exists(study.genres_file())) genres_ = genres.csv();

  CorpusManifest manifest{.digest = Source{.path = folder() / "songs.parquet"}.digest({}).hex(),
                          .edits = edits_digest(study, genres_),
                          .rows = counts.rows,
                          .merged = counts.merged,
                          .set_aside = counts.set_aside,
                          .by_status = counts.by_status};
  if (has_corpus) manifest.inputs = read_corpus_manifest(current).inputs;
  ImportOptions used = options;
  std::map<std::string, Hasher> contents;
  for (const StoredSource& source : std::span(stored).subspan(earlier)) {
    if (!contents.contains(source.input))
      manifest.inputs.push_back({.name = source.input, .options = fields_of(used).values()});
    manifest.inputs.back().digest = contents[source.input].add(source.digest).digest().hex();
    ++manifest.inputs.back().files;
  }
  write_corpus_manifest(folder(), manifest);
}

void Import::commit() {
  if (!staging_) return;
  study_->mark();
  if (genres_) write_file(study_->genres_file(), {*genres_});
  if (!exists(study_->corrections_file())) write_file(study_->corrections_file(), {empty_corrections()});
  staging_->commit(study_->corpus_folder());
  staging_.reset();
}

bool apply_edits(Study& study, const Context& context) {
  if (read_corpus_manifest(study.corpus_folder()).edits == edits_digest(study, std::nullopt)) return false;
  Import(study, {}, {}, context).commit();
  return true;
}

}  // namespace vl
