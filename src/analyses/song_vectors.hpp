#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/fields.hpp"
#include "study/corpus.hpp"
#include "study/vector_cache.hpp"

namespace vl {

struct SongVectorOptions {
  std::string song_vector = "chunks";
  bool center = true;
};

/// `published` is the paper's kind of song vector.
void describe_song_vector(Fields& fields, std::string& song_vector, const std::string& published);
void describe(Fields& fields, SongVectorOptions& options, const std::string& published);

/// The English model if nearly all the songs are English, since it is better there and twice as fast. Otherwise
/// the multilingual one.
[[nodiscard]] std::string model_suiting(const Corpus& corpus);

/// Cuts a song's distinct lines into runs of about equal length, none over `capacity` tokens.
[[nodiscard]] std::vector<std::string> chunks_of(std::string_view lyrics, std::size_t capacity,
                                                 const std::function<std::size_t(std::string_view)>& count_tokens);

/// One row a song, not yet centred.
[[nodiscard]] Matrix song_vectors(std::span<const std::string_view> lyrics, const SongVectorOptions& options,
                                  VectorCache& cache);

/// The same, kept in the cache as a whole.
[[nodiscard]] Matrix kept_song_vectors(std::span<const std::string_view> lyrics, const SongVectorOptions& options,
                                       VectorCache& cache);
[[nodiscard]] Matrix corpus_vectors(const Corpus& corpus, const SongVectorOptions& options, VectorCache& cache);

/// The corpus's rows of a user's array. Throws InputError unless it has one for each row of the songs table, or for
/// each with the status ok.
[[nodiscard]] Matrix read_song_vectors(const Path& path, const Corpus& corpus);

struct SongSpace {
  Matrix vectors;
  /// What was subtracted from each vector, and must be from a new song's. Zero without centring.
  Matrix origin;
};

[[nodiscard]] SongSpace centred(Matrix vectors, const SongVectorOptions& options);

/// A sentence for the methods section.
[[nodiscard]] std::string describe_song_vectors(const SongVectorOptions& options, const Embedder& encoder);

}  // namespace vl
