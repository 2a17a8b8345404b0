#include "text/sketch.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/digest.hpp"
#include "core/groups.hpp"
#include "core/parallel.hpp"

namespace vl {
namespace {

constexpr std::size_t kEntries = std::tuple_size_v<Sketch>;
constexpr std::size_t kBandEntries = 3;
/// Unrelated songs share under a twentieth of their runs; a clean edit or a cover, over half.
constexpr int kFamilyMatches = 2 * kEntries / 5;
/// In a crowded bucket, each text is compared with this many before it, which keeps the work linear.
constexpr std::size_t kComparisons = 8;

std::uint64_t mix(std::uint64_t x) {
  x = (x ^ (x >> 32)) * 0xD6E8FEB86659FD93;
  x = (x ^ (x >> 32)) * 0xD6E8FEB86659FD93;
  return x ^ (x >> 32);
}

bool are_alike(const Sketch& a, const Sketch& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus(), std::equal_to()) >= kFamilyMatches;
}

}  // namespace

Sketch sketch_of(const Words& words) {
  // One hash per run picks both the entry and its rank there.
  constexpr std::uint32_t kEmpty = std::numeric_limits<std::uint32_t>::max();
  std::array<std::uint32_t, kEntries> least{};
  least.fill(kEmpty);
  std::array<std::uint64_t, 3> run{};
  for (std::size_t i = 0; i < words.size(); ++i) {
    run = {run[1], run[2], quick_hash(words[i])};
    if (i < 2 && i + 1 < words.size()) continue;
    const std::uint64_t hash = mix(run[0] + 3 * run[1] + 11 * run[2]);
    std::uint32_t& entry = least[((hash >> 32) * kEntries) >> 32];
    entry = std::min(entry, static_cast<std::uint32_t>(hash) >> 1);
  }
  Sketch sketch{};
  for (std::size_t i = 0; i < kEntries && !words.empty(); ++i) {
    // An empty entry borrows from others in an order that is the same for every text.
    std::size_t from = i;
    for (std::uint64_t attempt = 1; least[from] == kEmpty; ++attempt) from = mix(attempt * kEntries + i) % kEntries;
    sketch[i] = static_cast<std::uint16_t>(least[from]);
  }
  return sketch;
}

std::vector<std::int32_t> find_families(std::span<const Sketch> sketches) {
  const auto links = parallel_map(kEntries / kBandEntries, [&](std::size_t band) {
    std::vector<std::pair<std::uint64_t, std::int32_t>> keys(sketches.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      keys[i].second = static_cast<std::int32_t>(i);
      for (std::size_t e = 0; e < kBandEntries; ++e)
        keys[i].first = keys[i].first << 16 | sketches[i][band * kBandEntries + e];
    }
    std::ranges::sort(keys);
    std::vector<std::pair<std::int32_t, std::int32_t>> found;
    for (std::size_t i = 1; i < keys.size(); ++i) {
      for (std::size_t back = 1; back <= std::min(i, kComparisons) && keys[i - back].first == keys[i].first; ++back) {
        if (are_alike(sketches[keys[i].second], sketches[keys[i - back].second])) {
          found.emplace_back(keys[i].second, keys[i - back].second);
        }
      }
    }
    return found;
  });
  DisjointSets families(sketches.size());
  for (const auto& band : links) {
    for (const auto& [a, b] : band) families.join(a, b);
  }
  return families.roots();
}

}  // namespace vl
