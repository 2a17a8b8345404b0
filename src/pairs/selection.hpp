#pragma once

#include <algorithm>
#include <array>

#include "pairs/similarity.hpp"

namespace vl {

/// Some songs, in which a text that comes again, as a chorus does, is listed once.
struct Selection : NestedVectors {
  Selection(const NestedVectors& all, Songs chosen) : NestedVectors{.dimensions = all.dimensions} {
    for (const std::int32_t song : chosen) {
      for (std::size_t text = all.songs[song]; text < all.songs[song + 1]; ++text) {
        std::size_t same = songs.back();
        while (same < copies.size() && vectors[texts[same]] != all.vectors[all.texts[text]]) ++same;
        if (same == copies.size()) {
          for (std::size_t v = all.texts[text]; v < all.texts[text + 1]; ++v) {
            vectors.push_back(all.vectors[v]);
            scales.push_back(all.scales[v]);
          }
          end_text();
          copies.push_back(0);
          owners.push_back(static_cast<std::int32_t>(songs.size() - 1));
        }
        ++copies[same];
      }
      end_song();
    }
  }

  [[nodiscard]] std::size_t size() const { return songs.size() - 1; }
  [[nodiscard]] float cosine(std::size_t own, const Selection& others, std::size_t other) const {
    return dot({vectors[own], dimensions}, {others.vectors[other], dimensions}) * (scales[own] * others.scales[other]);
  }

  /// For each text, how often it comes, and in which of these songs.
  std::vector<int> copies;
  std::vector<std::int32_t> owners;
};

/// The three highest of some values, kept without branches.
class TopThree {
 public:
  void add(float value, int copies) {
    const float second = copies > 1 ? value : kNone;
    const float third = copies > 2 ? value : kNone;
    best_ = {std::max(best_[0], value), std::max(std::max(best_[1], second), std::min(best_[0], value)),
             std::max(std::max(best_[2], third), std::max(std::min(best_[0], second), std::min(best_[1], value)))};
  }

  /// Far below any value while there are fewer than three.
  [[nodiscard]] float third() const { return best_[2]; }
  [[nodiscard]] float sum() const {
    return best_[0] + (best_[1] > kNone ? best_[1] : 0) + (best_[2] > kNone ? best_[2] : 0);
  }

 private:
  static constexpr float kNone = -1e9F;
  std::array<float, 3> best_{kNone, kNone, kNone};
};

}  // namespace vl
