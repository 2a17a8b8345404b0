#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "linalg/product.hpp"
#include "pairs/selection.hpp"
#include "pairs/shortlist.hpp"

namespace vl {
namespace {

/// Products all have this many columns, so that oneDNN plans only once.
constexpr std::size_t kBlock = 96;
constexpr float kNone = -1e30F;

/// `count` vectors from `first` on at unit length, and zeros past the end.
void copy_units(const NestedVectors& from, std::size_t first, std::size_t count, float* to) {
  for (std::size_t i = first; i < first + count; ++i, to += from.dimensions) {
    if (i >= from.vectors.size()) {
      std::fill_n(to, from.dimensions, 0.0F);
      continue;
    }
    const std::span vector(from.vectors[i], from.dimensions);
    const float scale = from.scales[i];
    std::ranges::transform(vector, to, [scale](float value) { return value * scale; });
  }
}

/// Takes the cosines of one row vector after another with all column vectors, and writes the songs' similarities.
class Fold {
 public:
  Fold(const Selection& rows, const Selection& columns, float* out, std::size_t stride)
      : rows_(&rows),
        columns_(&columns),
        texts_(columns.texts.size() - 1),
        out_(out),
        stride_(stride),
        is_plain_(texts_ == columns.vectors.size() && rows.texts.size() - 1 == rows.vectors.size()),
        tops_(columns.size()),
        forward_(is_plain_ ? 0 : texts_),
        backward_(is_plain_ ? 0 : columns.vectors.size(), kNone) {}

  void add(const float* cosines) {
    if (!is_plain_) add_token(cosines);
    if (++vector_ < rows_->texts[text_ + 1]) return;
    if (!is_plain_) end_tokens();
    add_text(is_plain_ ? cosines : forward_.data());
    std::ranges::fill(forward_, 0.0F);
    if (++text_ == rows_->songs[song_ + 1]) end_song();
  }

 private:
  void add_token(const float* cosines) {
    for (std::size_t t = 0; t < texts_; ++t)
      forward_[t] += *std::max_element(cosines + columns_->texts[t], cosines + columns_->texts[t + 1]);
    for (std::size_t v = 0; v < backward_.size(); ++v) backward_[v] = std::max(backward_[v], cosines[v]);
  }

  void end_tokens() {
    for (std::size_t t = 0; t < texts_; ++t)
      forward_[t] = std::accumulate(backward_.data() + columns_->texts[t], backward_.data() + columns_->texts[t + 1],
                                    forward_[t]) /
                    2;
    std::ranges::fill(backward_, kNone);
  }

  void add_text(const float* values) {
    for (std::size_t t = 0; t < texts_; ++t)
      tops_[columns_->owners[t]].add(values[t], rows_->copies[text_] * columns_->copies[t]);
  }

  void end_song() {
    std::ranges::transform(tops_, out_ + song_++ * stride_, &TopThree::sum);
    std::ranges::fill(tops_, TopThree());
  }

  const Selection* rows_;
  const Selection* columns_;
  std::size_t texts_;
  float* out_;
  std::size_t stride_;
  /// Every text has one vector.
  bool is_plain_;
  std::vector<TopThree> tops_;
  std::vector<float> forward_;
  std::vector<float> backward_;
  std::size_t vector_ = 0;
  std::size_t text_ = 0;
  std::size_t song_ = 0;
};

class VectorColumns final : public Similarity::Columns {
 public:
  VectorColumns(const NestedVectors& all, Songs songs) : all_(&all), columns_(all, songs) {
    Matrix block(kBlock, all.dimensions);
    for (std::size_t first = 0; first < columns_.vectors.size(); first += kBlock) {
      copy_units(columns_, first, kBlock, block.data());
      blocks_.emplace_back(Element::fp32, block.data(), kBlock, all.dimensions);
    }
  }

  void fill(Songs songs, float* out, std::size_t stride) const override {
    const Selection rows(*all_, songs);
    Fold fold(rows, columns_, out, stride);
    thread_local Buffer<float> scratch;
    const std::size_t width = kBlock * blocks_.size();
    float* const tile = grown(scratch, kTileRows * (width + rows.dimensions) + width);
    float* const products = tile + kTileRows * rows.dimensions;
    float* const cosines = products + kTileRows * width;
    for (std::size_t first = 0; first < rows.vectors.size(); first += kTileRows) {
      copy_units(rows, first, kTileRows, tile);
      for (std::size_t b = 0; b < blocks_.size(); ++b) blocks_[b].multiply(tile, products + b * kTileRows * kBlock);
      for (std::size_t r = 0; r < std::min(kTileRows, rows.vectors.size() - first); ++r) {
        for (std::size_t b = 0; b < blocks_.size(); ++b)
          std::copy_n(products + (b * kTileRows + r) * kBlock, kBlock, cosines + b * kBlock);
        fold.add(cosines);
      }
    }
  }

 private:
  const NestedVectors* all_;
  Selection columns_;
  std::vector<TileProduct> blocks_;
};

class VectorSimilarity final : public Similarity {
 public:
  VectorSimilarity(NestedVectors songs, Int8Kernel kernel) : all_(std::move(songs)), kernel_(kernel) {
    const auto scale_of = [&](std::size_t i) {
      const std::span vector(all_.vectors[i], all_.dimensions);
      return 1 / std::sqrt(dot(vector, vector) + 1e-30F);
    };
    all_.scales = parallel_map(all_.vectors.size(), scale_of, 256);
    const std::size_t texts = all_.texts.size() - 1;
    // With under about four texts a song, the shortlist would hold too many of the cosines to pay.
    if (texts == all_.vectors.size() && texts > 4 * (all_.songs.size() - 1)) step_ = common_step(all_);
  }

  [[nodiscard]] std::unique_ptr<Columns> columns(Songs songs) const override {
    if (step_) return shortlisting_columns(all_, songs, *step_, kernel_);
    return std::make_unique<VectorColumns>(all_, songs);
  }

  [[nodiscard]] float between(std::int32_t a, std::int32_t b) const override {
    const Selection rows(all_, {&a, 1});
    const Selection columns(all_, {&b, 1});
    float result = 0;
    Fold fold(rows, columns, &result, 0);
    std::vector<float> cosines(columns.vectors.size());
    for (std::size_t r = 0; r < rows.vectors.size(); ++r) {
      for (std::size_t v = 0; v < cosines.size(); ++v) cosines[v] = rows.cosine(r, columns, v);
      fold.add(cosines.data());
    }
    return result;
  }

 private:
  NestedVectors all_;
  Int8Kernel kernel_;
  std::optional<float> step_;
};

}  // namespace

std::unique_ptr<Similarity> make_vector_similarity(NestedVectors songs, Int8Kernel kernel) {
  return std::make_unique<VectorSimilarity>(std::move(songs), kernel);
}

}  // namespace vl
