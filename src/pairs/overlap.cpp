#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#include "pairs/similarity.hpp"

// The lower of two counts is the number of "first use", "second use", ... marks that both songs have, so both kinds of
// overlap count shared marks.
namespace vl {
namespace {

using Marks = std::vector<std::vector<std::int32_t>>;

class OverlapColumns final : public Similarity::Columns {
 public:
  OverlapColumns(const Marks& marks, std::size_t kinds, Songs songs)
      : marks_(&marks), width_(songs.size()), list_of_(kinds), starts_(3) {
    // List 0 is the empty one, of marks that no column has.
    for (const std::int32_t song : songs) {
      for (const std::int32_t mark : marks[song]) {
        if (list_of_[mark] == 0) {
          list_of_[mark] = static_cast<std::uint32_t>(starts_.size() - 2);
          starts_.push_back(0);
        }
        ++starts_[list_of_[mark] + 2];
      }
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    holders_.resize(starts_.back());
    for (std::uint32_t column = 0; column < width_; ++column) {
      for (const std::int32_t mark : marks[songs[column]]) holders_[starts_[list_of_[mark] + 1]++] = column;
    }
    // A common mark is quicker to add as a whole row of flags.
    flags_at_.resize(starts_.size() - 1, kListed);
    for (std::uint32_t list = 1; list + 2 < starts_.size(); ++list) {
      if (holders(list).size() * 48 < width_) continue;
      flags_at_[list] = static_cast<std::uint32_t>(flags_.size());
      flags_.resize(flags_.size() + round_up(width_, kRun));
      for (const std::uint32_t column : holders(list)) flags_[flags_at_[list] + column] = 1;
    }
  }

  void fill(Songs rows, float* out, std::size_t stride) const override {
    std::vector<std::uint32_t> common;
    for (const std::int32_t song : rows) {
      std::fill_n(out, width_, 0.0F);
      for (const std::int32_t mark : (*marks_)[song]) {
        const std::uint32_t list = list_of_[mark];
        if (flags_at_[list] == kListed) {
          for (const std::uint32_t column : holders(list)) ++out[column];
        } else {
          common.push_back(flags_at_[list]);
          if (common.size() == UINT8_MAX) add_flags(common, out);
        }
      }
      add_flags(common, out);
      out += stride;
    }
  }

 private:
  static constexpr std::uint32_t kListed = UINT32_MAX;
  static constexpr std::size_t kRun = 64;

  [[nodiscard]] std::span<const std::uint32_t> holders(std::uint32_t list) const {
    return {holders_.data() + starts_[list], holders_.data() + starts_[list + 1]};
  }

  /// Empties `common`.
  void add_flags(std::vector<std::uint32_t>& common, float* out) const {
    for (std::size_t first = 0; first < width_; first += kRun) {
      std::array<std::uint64_t, kRun / 8> sums{};
      for (const std::uint32_t at : common) {
        // Eight at a time, since no byte's sum can carry.
        std::array<std::uint64_t, kRun / 8> flags{};
        std::memcpy(flags.data(), &flags_[at + first], kRun);
        for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += flags[i];
      }
      const auto counts = std::bit_cast<std::array<std::uint8_t, kRun>>(sums);
      const std::size_t size = std::min(kRun, width_ - first);
      for (std::size_t i = 0; i < size; ++i) out[first + i] += static_cast<float>(counts[i]);
    }
    common.clear();
  }

  const Marks* marks_;
  std::size_t width_;
  std::vector<std::uint32_t> list_of_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> holders_;
  /// For each list, where its row of flags starts.
  std::vector<std::uint32_t> flags_at_;
  std::vector<std::uint8_t> flags_;
};

class Overlap final : public Similarity {
 public:
  Overlap(std::span<const std::vector<std::int32_t>> songs, bool with_repeats) : marks_(songs.size()) {
    Marks marks_of_word;
    std::vector<std::size_t> uses;
    for (std::size_t song = 0; song < songs.size(); ++song) {
      for (const std::int32_t word : songs[song]) {
        uses.resize(std::max<std::size_t>(uses.size(), word + 1));
        marks_of_word.resize(uses.size());
        const std::size_t use = uses[word]++;
        if (use > 0 && !with_repeats) continue;
        if (use == marks_of_word[word].size()) marks_of_word[word].push_back(static_cast<std::int32_t>(kinds_++));
        marks_[song].push_back(marks_of_word[word][use]);
      }
      for (const std::int32_t word : songs[song]) uses[word] = 0;
      std::ranges::sort(marks_[song]);
    }
  }

  [[nodiscard]] std::unique_ptr<Columns> columns(Songs songs) const override {
    return std::make_unique<OverlapColumns>(marks_, kinds_, songs);
  }

  [[nodiscard]] float between(std::int32_t a, std::int32_t b) const override {
    thread_local std::vector<std::int32_t> shared;
    shared.clear();
    std::ranges::set_intersection(marks_[a], marks_[b], std::back_inserter(shared));
    return static_cast<float>(shared.size());
  }

 private:
  Marks marks_;
  std::size_t kinds_ = 0;
};

}  // namespace

std::unique_ptr<Similarity> make_overlap(std::span<const std::vector<std::int32_t>> songs, bool with_repeats) {
  return std::make_unique<Overlap>(songs, with_repeats);
}

}  // namespace vl
