#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "linalg/product.hpp"
#include "pairs/similarity.hpp"

namespace vl {
namespace {

/// Products all have this many columns, so that oneDNN plans only once.
constexpr std::size_t kBlock = 96;
constexpr float kNone = -1e30F;

/// Some songs, in which a text that comes again, as a chorus does, is listed once.
struct Selection : NestedVectors {
  Selection(const NestedVectors& all, Songs chosen) : NestedVectors{.dimensions = all.dimensions} {
    for (const std::int32_t song : chosen) {
      for (std::size_t text = all.songs[song]; text < all.songs[song + 1]; ++text) {
        std::size_t same = songs.back();
        while (same < copies.size() && vectors[texts[same]] != all.vectors[all.texts[text]]) ++same;
        if (same == copies.size()) {
          for (std::size_t v = all.texts[text]; v < all.texts[text + 1]; ++v) vectors.push_back(all.vectors[v]);
          end_text();
          copies.push_back(0);
        }
        copies[same] = std::min(3, copies[same] + 1);
      }
      end_song();
    }
  }

  /// For each text. More than three could not count.
  std::vector<int> copies;
};

/// `count` vectors from `first` on at unit length, and zeros past the end.
void copy_units(const NestedVectors& from, std::size_t first, std::size_t count, float* to) {
  for (std::size_t i = first; i < first + count; ++i, to += from.dimensions) {
    if (i >= from.vectors.size()) {
      std::fill_n(to, from.dimensions, 0.0F);
      continue;
    }
    const std::span vector(from.vectors[i], from.dimensions);
    const float scale = 1 / std::sqrt(dot(vector, vector) + 1e-30F);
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
        top_(3 * texts_, kNone),
        forward_(is_plain_ ? 0 : texts_),
        backward_(is_plain_ ? 0 : columns.vectors.size(), kNone) {}

  void add(const float* cosines) {
    if (!is_plain_) add_token(cosines);
    if (++vector_ < rows_->texts[text_ + 1]) return;
    if (!is_plain_) end_tokens();
    for (int copy = 0; copy < rows_->copies[text_]; ++copy) add_text(is_plain_ ? cosines : forward_.data());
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

  /// Keeps each column's three highest, without branches so that it vectorises.
  void add_text(const float* __restrict values) {
    float* __restrict first = top_.data();
    float* __restrict second = first + texts_;
    float* __restrict third = second + texts_;
    for (std::size_t t = 0; t < texts_; ++t) {
      const float value = values[t];
      const float one = first[t];
      const float two = second[t];
      const float three = third[t];
      third[t] = std::max(three, std::min(two, value));
      second[t] = std::max(two, std::min(one, value));
      first[t] = std::max(one, value);
    }
  }

  void end_song() {
    for (std::size_t song = 0; song + 1 < columns_->songs.size(); ++song) {
      std::array best{kNone, kNone, kNone};
      for (std::size_t t = columns_->songs[song]; t < columns_->songs[song + 1]; ++t) {
        // The three highest of a text that comes once, twice or three times.
        const int copies = columns_->copies[t];
        const std::array other{top_[t], top_[(copies == 1 ? texts_ : 0) + t], top_[(3 - copies) * texts_ + t]};
        best = {
            std::max(best[0], other[0]), std::max(std::max(best[1], other[1]), std::min(best[0], other[0])),
            std::max(std::max(best[2], other[2]), std::max(std::min(best[0], other[1]), std::min(best[1], other[0])))};
      }
      out_[song_ * stride_ + song] = best[0] + (best[1] > kNone ? best[1] : 0) + (best[2] > kNone ? best[2] : 0);
    }
    std::ranges::fill(top_, kNone);
    ++song_;
  }

  const Selection* rows_;
  const Selection* columns_;
  std::size_t texts_;
  float* out_;
  std::size_t stride_;
  /// Every text has one vector.
  bool is_plain_;
  std::vector<float> top_;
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
  explicit VectorSimilarity(NestedVectors songs) : all_(std::move(songs)) {}

  [[nodiscard]] std::unique_ptr<Columns> columns(Songs songs) const override {
    return std::make_unique<VectorColumns>(all_, songs);
  }

  [[nodiscard]] float between(std::int32_t a, std::int32_t b) const override {
    const Selection rows(all_, {&a, 1});
    const Selection columns(all_, {&b, 1});
    const auto product = [&](const float* x, const float* y) {
      return dot({x, all_.dimensions}, {y, all_.dimensions});
    };
    std::vector<float> squares;
    for (const float* column : columns.vectors) squares.push_back(product(column, column));
    float result = 0;
    Fold fold(rows, columns, &result, 0);
    std::vector<float> cosines(squares.size());
    for (const float* row : rows.vectors) {
      const float square = product(row, row);
      for (std::size_t v = 0; v < cosines.size(); ++v)
        cosines[v] = product(row, columns.vectors[v]) / std::sqrt(square * squares[v] + 1e-30F);
      fold.add(cosines.data());
    }
    return result;
  }

 private:
  NestedVectors all_;
};

}  // namespace

std::unique_ptr<Similarity> make_vector_similarity(NestedVectors songs) {
  return std::make_unique<VectorSimilarity>(std::move(songs));
}

}  // namespace vl
