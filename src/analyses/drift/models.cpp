#include "analyses/drift/models.hpp"

#include <algorithm>
#include <set>

#include "endpoint/remote_embedder.hpp"
#include "net/http.hpp"

namespace vl::drift {

TextModel::TextModel(const Embedder& embedder, const AnalysisInput& input)
    : cache_(input.cache_folder, embedder, input.context),
      by_token_(dynamic_cast<const Encoder*>(&embedder)),
      context_(&input.context) {
  if (by_token_ != nullptr && !by_token_->model().is_colbert()) by_token_ = nullptr;
}

/// A row a token, whose last column is 1 where a text ends.
Matrix TextModel::token_vectors(std::span<const SongTexts> songs, Progress& progress) const {
  std::map<std::string_view, std::vector<std::string_view>> texts;
  for (const SongTexts& song : songs) std::ranges::copy(song.texts, std::back_inserter(texts[song.language]));
  std::map<std::string_view, std::deque<Matrix>> encoded;
  std::size_t rows = 0;
  std::size_t columns = 0;
  for (const auto& [language, list] : texts) {
    for (Matrix& tokens : by_token_->encode_tokens(list, language, &progress)) {
      rows += tokens.rows();
      columns = encoded[language].emplace_back(std::move(tokens)).columns();
    }
  }
  Matrix all(rows, columns + 1);
  std::size_t row = 0;
  for (const SongTexts& song : songs) {
    std::deque<Matrix>& queue = encoded[song.language];
    for (std::size_t text = 0; text < song.texts.size(); ++text, queue.pop_front()) {
      for (std::size_t token = 0; token < queue.front().rows(); ++token)
        std::ranges::copy(queue.front().row(token), &all(row++, 0));
      all(row - 1, columns) = 1;
    }
  }
  return all;
}

NestedVectors TextModel::vectors(std::span<const SongTexts> songs) {
  constexpr std::size_t kSongsAtOnce = 64;
  std::vector<std::string_view> texts;
  for (const SongTexts& song : songs) std::ranges::copy(song.texts, std::back_inserter(texts));
  NestedVectors nested{.dimensions = embedder().dimensions()};
  if (by_token_ == nullptr) {
    for (const float* vector : cache_.vectors(texts)) {
      nested.vectors.push_back(vector);
      nested.end_text();
    }
  }
  Progress progress(*context_, "Embedding", by_token_ == nullptr ? 0 : texts.size());
  for (std::size_t first = 0; by_token_ != nullptr && first < songs.size(); first += kSongsAtOnce) {
    const auto some = songs.subspan(first, std::min(kSongsAtOnce, songs.size() - first));
    Hasher key = Hasher().add("tokens");
    for (const SongTexts& song : some) {
      for (const std::string_view text : song.texts) key.add(song.language).add(text);
    }
    const Matrix& tokens =
        kept_.emplace_back(cache_.derived(key.digest(), [&] { return token_vectors(some, progress); }));
    nested.dimensions = tokens.columns() - 1;
    for (std::size_t row = 0; row < tokens.rows(); ++row) {
      nested.vectors.push_back(&tokens(row, 0));
      if (tokens.row(row).back() != 0) nested.end_text();
    }
  }
  for (const SongTexts& song : songs) nested.songs.push_back(nested.songs.back() + song.texts.size());
  return nested;
}

NestedVectors TextModel::one_each(Matrix vectors) {
  const Matrix& kept = kept_.emplace_back(std::move(vectors));
  NestedVectors nested{.dimensions = kept.columns()};
  for (std::size_t row = 0; row < kept.rows(); ++row) {
    nested.vectors.push_back(&kept(row, 0));
    nested.end_text();
    nested.end_song();
  }
  return nested;
}

Models::Models(const Options& options, const AnalysisInput& input) {
  std::vector<const Embedder*> embedders(input.named_encoders.begin(), input.named_encoders.end());
  if (input.vectors != nullptr) embedders.insert(embedders.begin(), &input.vectors->encoder());
  if (!options.embedding_url.empty()) {
    remote = std::make_unique<RemoteEmbedder>(Endpoint{base_url(options.embedding_url, "--embedding-url"),
                                                       options.embedding_model, "VERSELENS_EMBEDDING_KEY"},
                                              ReplyCache(input.cache_folder));
    embedders.push_back(remote.get());
  }
  std::set<Digest> seen;
  for (const Embedder* embedder : embedders) {
    if (seen.insert(embedder->digest()).second) all.emplace_back(*embedder, input);
  }
}

}  // namespace vl::drift
