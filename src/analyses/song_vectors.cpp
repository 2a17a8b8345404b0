#include "analyses/song_vectors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/npy.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "text/lyrics.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

/// Raise this when a change alters how texts are cut or pooled.
constexpr std::uint64_t kVersion = 1;
constexpr std::size_t kChunkTokens = 110;
/// Songs are cut and pooled this many at a time, which bounds the memory that their pieces take.
constexpr std::size_t kSongsAtOnce = 50000;

using CountTokens = std::function<std::size_t(std::string_view)>;
struct Piece {
  std::string_view text;
  std::size_t tokens = 0;
};

/// Halves a line, at a space if it has one, until the parts are small enough to pack evenly.
void add_pieces(std::string_view line, std::size_t largest, const CountTokens& count_tokens,
                std::vector<Piece>& pieces) {
  const std::size_t tokens = count_tokens(line);
  std::size_t cut = line.rfind(' ', line.size() / 2);
  if (cut == std::string_view::npos || cut < line.size() / 4) {
    for (cut = 0; cut < line.size() / 2;) next_character(line, cut);
  }
  if (tokens <= largest || cut == 0 || cut == line.size()) {
    pieces.push_back({line, tokens});
    return;
  }
  add_pieces(trim(line.substr(0, cut)), largest, count_tokens, pieces);
  add_pieces(trim(line.substr(cut)), largest, count_tokens, pieces);
}

/// Empty if a chunk would be over `capacity`.
std::vector<std::string> pack(std::span<const Piece> pieces, std::size_t total, std::size_t count,
                              std::size_t capacity) {
  std::vector<std::string> chunks(count);
  std::vector<std::size_t> sizes(count);
  std::size_t before = 0;
  for (const Piece& piece : pieces) {
    // A piece goes to the chunk in which its middle falls.
    const std::size_t chunk = std::min(count - 1, (2 * before + piece.tokens) * count / (2 * total));
    if (sizes[chunk] > 0 && sizes[chunk] + piece.tokens > capacity) return {};
    chunks[chunk].append(chunks[chunk].empty() ? "" : "\n").append(piece.text);
    sizes[chunk] += piece.tokens;
    before += piece.tokens;
  }
  std::erase(chunks, "");
  return chunks;
}

std::vector<std::string> texts_of(std::string_view lyrics, const SongVectorOptions& options, const Embedder& encoder) {
  if (options.song_vector == "opening") return {std::string(lyrics)};
  if (options.song_vector == "chunks") {
    return chunks_of(lyrics, encoder.capacity(), [&](std::string_view text) { return encoder.count_tokens(text); });
  }
  const auto lines = lines_of(lyrics);
  return {lines.begin(), lines.end()};
}

}  // namespace

void describe_song_vector(Fields& fields, std::string& song_vector, const std::string& published) {
  fields
      .add("song_vector", song_vector,
           "What stands for a song: the mean of even chunks of its distinct lines, the mean of all its lines, or as "
           "much of its opening as the model reads.")
      .one_of({"chunks", "lines", "opening"})
      .published(published);
}

void describe(Fields& fields, SongVectorOptions& options, const std::string& published) {
  describe_song_vector(fields, options.song_vector, published);
  fields
      .add("center", options.center,
           "Subtracts the corpus's mean vector, so that what all songs share does not count as likeness.")
      .published("false");
}

std::string model_suiting(const Corpus& corpus) {
  const auto other = std::ranges::count_if(
      corpus.songs(), [](const Song& song) { return !song.language.empty() && song.language != "en"; });
  return 20 * static_cast<std::size_t>(other) <= corpus.size() ? kEnglishModel : kMultilingualModel;
}

std::vector<std::string> chunks_of(std::string_view lyrics, std::size_t capacity, const CountTokens& count_tokens) {
  const std::size_t aim = std::min(kChunkTokens, capacity);
  std::vector<Piece> pieces;
  for (const std::string_view line : distinct_lines(lyrics)) add_pieces(line, aim / 3, count_tokens, pieces);
  if (pieces.empty()) return {};
  std::size_t total = 1;
  for (const Piece& piece : pieces) total += piece.tokens;
  for (std::size_t count = divide_up(total, aim);; ++count) {
    if (auto chunks = pack(pieces, total, count, capacity); !chunks.empty()) return chunks;
  }
}

Matrix song_vectors(std::span<const std::string_view> lyrics, const SongVectorOptions& options, VectorCache& cache) {
  Matrix vectors(lyrics.size(), cache.encoder().dimensions());
  for (std::size_t first = 0; first < lyrics.size(); first += kSongsAtOnce) {
    const auto songs = lyrics.subspan(first, std::min(kSongsAtOnce, lyrics.size() - first));
    const auto parts =
        parallel_map(songs.size(), [&](std::size_t i) { return texts_of(songs[i], options, cache.encoder()); }, 32);
    std::vector<std::string_view> texts;
    std::vector<std::size_t> starts;
    for (const auto& song : parts) {
      starts.push_back(texts.size());
      texts.insert(texts.end(), song.begin(), song.end());
    }
    const std::vector<const float*> found = cache.vectors(texts);
    parallel_runs(songs.size(), 64, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        for (const float* start : std::span(found).subspan(starts[i], parts[i].size())) {
          const std::span part(start, vectors.columns());
          const float length = options.song_vector == "chunks" ? std::max(1e-12F, std::sqrt(dot(part, part))) : 1;
          add_scaled(vectors.row(first + i), part, 1 / (length * static_cast<float>(parts[i].size())));
        }
      }
    });
  }
  return vectors;
}

Matrix corpus_vectors(const Corpus& corpus, const SongVectorOptions& options, VectorCache& cache) {
  return kept_song_vectors(corpus.all(&Song::lyrics), options, cache);
}

Matrix kept_song_vectors(std::span<const std::string_view> lyrics, const SongVectorOptions& options,
                         VectorCache& cache) {
  Hasher key = Hasher().add(kVersion).add(options.song_vector);
  for (const std::string_view text : lyrics) key.add(text);
  return cache.derived(key.digest(), [&] { return song_vectors(lyrics, options, cache); });
}

Matrix read_song_vectors(const Path& path, const Corpus& corpus) {
  const Matrix given = read_npy(path);
  const Column& status = corpus.column("status");
  std::vector<std::int32_t> sung_before{0};
  for (std::size_t row = 0; row < status.size(); ++row)
    sung_before.push_back(sung_before.back() + (status[row].text() == "ok" ? 1 : 0));
  const bool has_all = given.rows() == status.size();
  if ((!has_all && std::cmp_not_equal(given.rows(), sung_before.back())) || given.columns() < 2) {
    throw InputError(
        fmt::format("{} is {} by {}, and the songs table has {}, {} with the status ok", path.string(), given.rows(),
                    given.columns(), counted(status.size(), "row"), with_commas(sung_before.back())),
        "Give one vector for each, in the order of that table.");
  }
  std::vector<std::int32_t> rows;
  rows.reserve(corpus.size());
  for (std::size_t i = 0; i < corpus.size(); ++i) {
    const auto vector = given.row(rows.emplace_back(has_all ? corpus.row_of(i) : sung_before[corpus.row_of(i)]));
    if (!std::isnormal(dot(vector, vector))) {
      throw InputError(
          fmt::format("in {}, the vector of the song {} is zero or not a number", path.string(), corpus[i].id),
          "Mend it, or exclude the song in corrections.csv.");
    }
  }
  return rows_at(given, rows);
}

SongSpace centred(Matrix vectors, const SongVectorOptions& options) {
  Matrix origin = options.center ? mean_row(vectors) : Matrix(1, vectors.columns());
  subtract_row(vectors, origin.values());
  return {.vectors = std::move(vectors), .origin = std::move(origin)};
}

std::string describe_song_vectors(const SongVectorOptions& options, const Embedder& encoder) {
  std::string what = "the mean of the vectors of all its lines";
  if (options.song_vector == "chunks") {
    what = fmt::format("the mean of the unit vectors of evenly sized chunks (about {} tokens) of its distinct lines",
                       std::min(kChunkTokens, encoder.capacity()));
  } else if (options.song_vector == "opening") {
    what = fmt::format("the vector of its first {} tokens", encoder.capacity());
  }
  return fmt::format("Texts were embedded with {}. A song was represented by {}{}.", encoder.description(), what,
                     options.center ? ", less the mean over all songs" : "");
}

}  // namespace vl
