#include "pairs/shortlist.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "pairs/selection.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pairs/shortlist.cpp"
#include <hwy/foreach_target.h>

#include "linalg/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {

void column_maxima(const std::int32_t* values, std::size_t rows, std::size_t width, float* out) {
  for (std::size_t c = 0; c < width; c += kLanes) {
    IntVector top = hn::LoadU(Ints(), values + c);
    for (std::size_t r = 1; r < rows; ++r) top = hn::Max(top, hn::LoadU(Ints(), values + r * width + c));
    store(hn::ConvertTo(Floats(), top), out + c);
  }
}

std::size_t places_above(const std::int32_t* values, const float* floors, std::size_t width, std::int32_t* out) {
  std::size_t count = 0;
  for (std::size_t c = 0; c < width; c += kLanes) {
    const auto is_above = hn::Gt(hn::ConvertTo(Floats(), hn::LoadU(Ints(), values + c)), load(floors + c));
    count += hn::CompressStore(hn::Iota(Ints(), c), hn::RebindMask(Ints(), is_above), Ints(), out + count);
  }
  return count;
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vl {

HWY_EXPORT(column_maxima);
HWY_EXPORT(places_above);

namespace {

constexpr std::size_t kBlock = NarrowProduct::kBlock;
constexpr int kCentre = 128;

/// `count` vectors from `first` on, at unit length, in steps from `centre`.
template <class Byte>
void round_units(const NestedVectors& from, std::size_t first, std::size_t count, float step, int centre, Byte* to) {
  const std::size_t size = from.dimensions;
  for (std::size_t i = first; i < first + count; ++i, to += round_up(size, kBlock)) {
    const float factor = from.scales[i] / step;
    // Truncation vectorises where rounding does not.
    std::ranges::transform(std::span(from.vectors[i], size), to,
                           [=](float value) { return static_cast<int>(value * factor + 128.5F) + (centre - 128); });
  }
}

ByteProduct product_with(const Selection& columns, float step, Int8Kernel kernel) {
  Grid<std::int8_t> weights(round_up(columns.vectors.size(), kBlock), round_up(columns.dimensions, kBlock));
  round_units(columns, 0, columns.vectors.size(), step, 0, weights.data());
  return {weights, kCentre, kernel};
}

struct TextPair {
  std::int32_t row = 0;
  std::int32_t column = 0;
};

/// Finds the exact cosines of pairs, a band of columns at a time so that its vectors stay in cache.
class Shortlist {
 public:
  Shortlist(const Selection& rows, const Selection& columns)
      : rows_(&rows),
        columns_(&columns),
        bands_(divide_up(columns.vectors.size(), kBand)),
        tops_(columns.size(), rows.size()) {}

  void add(TextPair pair) {
    std::vector<TextPair>& band = bands_[pair.column / kBand];
    band.push_back(pair);
    if (band.size() == kMostWaiting) settle(band);
  }

  void write(float* out, std::size_t stride) {
    for (std::vector<TextPair>& band : bands_) settle(band);
    for (std::size_t c = 0; c < columns_->size(); ++c) {
      for (std::size_t r = 0; r < rows_->size(); ++r) out[r * stride + c] = tops_(c, r).sum();
    }
  }

 private:
  static constexpr std::size_t kBand = 128;
  static constexpr std::size_t kMostWaiting = 8192;

  void settle(std::vector<TextPair>& band) {
    for (const auto [row, column] : band)
      tops_(columns_->owners[column], rows_->owners[row])
          .add(rows_->cosine(row, *columns_, column), rows_->copies[row] * columns_->copies[column]);
    band.clear();
  }

  const Selection* rows_;
  const Selection* columns_;
  std::vector<std::vector<TextPair>> bands_;
  Grid<TopThree> tops_;
};

class ShortlistingColumns final : public Similarity::Columns {
 public:
  ShortlistingColumns(const NestedVectors& all, Songs songs, float step, Int8Kernel kernel)
      : all_(&all),
        columns_(all, songs),
        width_(round_up(columns_.vectors.size(), kBlock)),
        step_(step),
        product_(product_with(columns_, step, kernel)) {}

  void fill(Songs songs, float* out, std::size_t stride) const override {
    const Selection rows(*all_, songs);
    Grid<std::uint8_t> tile(kTileRows, round_up(rows.dimensions, kBlock));
    thread_local Buffer<std::int32_t> scratch;
    Shortlist shortlist(rows, columns_);
    for (std::size_t song = 0; song < rows.size();) {
      // As many whole songs as a tile holds, or one that is longer.
      const std::size_t first = rows.songs[song];
      std::size_t end = song + 1;
      while (end < rows.size() && rows.songs[end + 1] - first <= kTileRows) ++end;
      const std::size_t count = rows.songs[end] - first;
      std::int32_t* const rough = grown(scratch, round_up(count, kTileRows) * width_);
      for (std::size_t r = 0; r < count; r += kTileRows) {
        round_units(rows, first + r, std::min(kTileRows, count - r), step_, kCentre, tile.data());
        product_.multiply(tile.data(), std::min(kTileRows, count - r), rough + r * width_);
      }
      for (; song < end; ++song) list(rows, song, rough + (rows.songs[song] - first) * width_, shortlist);
    }
    shortlist.write(out, stride);
  }

 private:
  struct Candidate {
    TextPair texts;
    float rough = 0;
  };

  /// Rounding moves the difference of two cosines with a deviation of step / sqrt(3). This is six of those, in the
  /// product's units, so a near tie is misjudged once in a billion times.
  [[nodiscard]] float margin() const { return 3.5F / step_; }

  /// For each column, what a cosine must pass: the third highest of its song's columns' best, less the margin.
  void find_floors(const std::int32_t* rough, std::size_t count, std::span<float> floors) const {
    HWY_DYNAMIC_DISPATCH(column_maxima)(rough, count, width_, floors.data());
    for (std::size_t other = 0; other < columns_.size(); ++other) {
      TopThree top;
      for (std::size_t c = columns_.songs[other]; c < columns_.songs[other + 1]; ++c)
        top.add(floors[c], columns_.copies[c]);
      std::fill(&floors[columns_.songs[other]], floors.data() + columns_.songs[other + 1], top.third() - margin());
    }
    std::ranges::fill(floors.subspan(columns_.vectors.size()), INFINITY);
  }

  void list(const Selection& rows, std::size_t song, const std::int32_t* rough, Shortlist& shortlist) const {
    thread_local Buffer<float> floors;
    thread_local Buffer<std::int32_t> places;
    thread_local Buffer<Candidate> scratch;
    const std::size_t count = rows.songs[song + 1] - rows.songs[song];
    find_floors(rough, count, {grown(floors, width_), width_});
    grown(places, width_ + kBlock);

    std::vector<TopThree> tops(columns_.size());
    Candidate* const candidates = grown(scratch, count * width_);
    std::size_t listed = 0;
    for (std::size_t row = rows.songs[song]; row < rows.songs[song + 1]; ++row, rough += width_) {
      const std::size_t found = HWY_DYNAMIC_DISPATCH(places_above)(rough, floors.data(), width_, places.data());
      for (const std::int32_t column : std::span(places.data(), found)) {
        const auto value = static_cast<float>(rough[column]);
        candidates[listed++] = {{static_cast<std::int32_t>(row), column}, value};
        tops[columns_.owners[column]].add(value, rows.copies[row] * columns_.copies[column]);
      }
    }
    // The third highest is now known, which shortens the list again.
    const float slack = margin();
    std::size_t kept = 0;
    for (const Candidate one : std::span(candidates, listed)) {
      candidates[kept] = one;
      kept += one.rough > tops[columns_.owners[one.texts.column]].third() - slack ? 1 : 0;
    }
    for (const Candidate& one : std::span(candidates, kept)) shortlist.add(one.texts);
  }

  const NestedVectors* all_;
  Selection columns_;
  std::size_t width_;
  float step_;
  ByteProduct product_;
};

}  // namespace

float common_step(const NestedVectors& all) {
  const auto step_for = [&](std::size_t i) {
    thread_local std::vector<float> padded;
    padded.assign(all.vectors[i], all.vectors[i] + all.dimensions);
    padded.resize(round_up(all.dimensions, kBlock));
    float largest = 0;
    for (std::size_t d = 0; d < padded.size(); d += 2)
      largest = std::max({largest, std::abs(padded[d]), std::abs(padded[d + 1]), std::abs(padded[d] + padded[d + 1])});
    const float longest = std::sqrt(NarrowProduct::kStrandLimit) - NarrowProduct::kRoundingSlack;
    return all.scales[i] * std::max(largest / (NarrowProduct::kPairLimit - 1),
                                    largest_strand_norm(padded.data(), padded.size(), 0) / longest);
  };
  return std::max(1e-6F, std::ranges::max(parallel_map(all.vectors.size(), step_for, 256)));
}

std::unique_ptr<Similarity::Columns> shortlisting_columns(const NestedVectors& all, Songs songs, float step,
                                                          Int8Kernel kernel) {
  return std::make_unique<ShortlistingColumns>(all, songs, step, kernel);
}

}  // namespace vl
#endif
