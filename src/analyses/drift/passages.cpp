#include <fmt/format.h>

#include <algorithm>
#include <queue>
#include <set>

#include "analyses/drift/comparison.hpp"
#include "analyses/labels.hpp"

namespace vl::drift {
namespace {

constexpr std::size_t kCandidates = 1000;
constexpr std::size_t kPassages = 40;
/// Shorter portions are mostly "oh, oh", which is alike everywhere.
constexpr std::size_t kFewestBytes = 60;

struct Passage {
  float similarity = 0;
  std::array<std::int32_t, 2> songs{};
  std::array<std::size_t, 2> portions{};
};

/// The pairs of songs whose portions are most alike, leaving out one author's and one song's versions.
std::vector<Passage> candidates(std::span<const Reading> readings, const PairSample& sample) {
  using Scored = std::tuple<float, std::int32_t, std::int32_t>;
  std::priority_queue<Scored, std::vector<Scored>, std::greater<>> best;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const float score = sample.row(i)[j][kPortion];
      if (best.size() == kCandidates && score <= std::get<0>(best.top())) continue;
      if (readings[sample.songs()[i]].unit != readings[sample.songs()[j]].unit)
        best.emplace(score, sample.songs()[j], sample.songs()[i]);
      if (best.size() > kCandidates) best.pop();
    }
  }
  std::vector<Passage> pairs;
  for (; !best.empty(); best.pop()) pairs.push_back({.songs = {std::get<1>(best.top()), std::get<2>(best.top())}});
  return pairs;
}

std::string dated_name(const Song& song) {
  return song_name(song) + (song.year ? fmt::format(", {}", *song.year) : "");
}

}  // namespace

Table alike_passages(std::span<const Reading> readings, const PairSample& sample, const NestedVectors& portions) {
  NestedVectors alone = portions;
  alone.songs.clear();
  for (std::size_t text = 0; text < alone.texts.size(); ++text) alone.songs.push_back(text);
  const auto similarity = make_vector_similarity(std::move(alone));
  std::vector<Passage> passages = candidates(readings, sample);
  for (Passage& passage : passages) {
    const auto [a, b] = passage.songs;
    for (std::size_t p = 0; p < readings[a].portions.size(); ++p) {
      for (std::size_t q = 0; q < readings[b].portions.size(); ++q) {
        if (std::min(readings[a].portions[p].size(), readings[b].portions[q].size()) < kFewestBytes) continue;
        const float value = similarity->between(static_cast<std::int32_t>(portions.songs[a] + p),
                                                static_cast<std::int32_t>(portions.songs[b] + q));
        if (value > passage.similarity) passage = {value, {a, b}, {p, q}};
      }
    }
  }
  std::ranges::stable_sort(passages, std::greater(), &Passage::similarity);
  Table table = info().table("drift.passages");
  std::set<std::int32_t> shown;
  for (const auto& [value, songs, places] : passages) {
    if (value <= 0 || table.rows() == kPassages || shown.contains(songs[0]) || shown.contains(songs[1])) continue;
    shown.insert(songs.begin(), songs.end());
    const Reading& a = readings[songs[0]];
    const Reading& b = readings[songs[1]];
    table.add_row({a.portions[places[0]], b.portions[places[1]], dated_name(*a.song), dated_name(*b.song), value,
                   a.song->id, b.song->id});
  }
  return table;
}

}  // namespace vl::drift
