#include <algorithm>

#include "analyses/bias/findings.hpp"
#include "core/parallel.hpp"
#include "text/lyrics.hpp"

namespace vl::bias {
namespace {

constexpr std::size_t kLines = 4;
/// A common word's first songs are enough to choose from.
constexpr std::size_t kSongsRead = 40;

struct Example {
  const Song* song = nullptr;
  std::string_view line;
  std::string_view beside;
};

std::optional<Example> best_line(const Song& song, const std::string& word, const WordSets& sets) {
  std::optional<Example> best;
  Words words;
  const auto has = [&](std::string_view wanted) {
    return std::ranges::any_of(
        words, [&](std::string_view one) { return one == wanted || one.substr(0, one.find('\'')) == wanted; });
  };
  for (const std::string_view line : distinct_lines(song.lyrics)) {
    words.assign(line, WordRule::hyphenated);
    if (!has(word)) continue;
    for (const WordSet& set : sets.attributes) {
      if (std::ranges::any_of(set.words, has)) return Example{&song, line, set.name};
    }
    if (!best) best = {&song, line};
  }
  return best;
}

Table lines_of_group(const Corpus& corpus, const Measured& measured, const WordSets& sets, const WordCorpus& texts) {
  std::set<std::string> scored;
  for (const Score& score : measured.scores) scored.insert(score.own.begin(), score.own.end());
  std::vector<std::vector<Example>> examples(texts.words.size());
  std::vector<std::size_t> wanted(texts.words.size());
  for (const std::string& word : scored) {
    if (const std::int32_t id = texts.words.find(word); id != WordIndex::kAbsent) wanted[id] = kSongsRead;
  }
  for (const std::int32_t song : measured.group.songs) {
    for (const std::int32_t id : texts.texts[song]) {
      const auto is_by_artist = [&](const Example& earlier) {
        return earlier.song == &corpus[song] ||
               (!earlier.song->artist.empty() && earlier.song->artist == corpus[song].artist);
      };
      if (wanted[id] == 0 || std::ranges::any_of(examples[id], is_by_artist)) continue;
      --wanted[id];
      if (const auto example = best_line(corpus[song], std::string(texts.words[id]), sets))
        examples[id].push_back(*example);
    }
  }
  Table table = info().table("bias.lines");
  for (std::size_t id = 0; id < examples.size(); ++id) {
    std::ranges::stable_partition(examples[id], [](const Example& example) { return !example.beside.empty(); });
    for (const auto& [song, line, beside] : std::span(examples[id]).first(std::min(kLines, examples[id].size())))
      table.add_row({measured.group.name, texts.words[id], line, beside, song->title, song->artist, song->id});
  }
  return table;
}

}  // namespace

Table example_lines(const Corpus& corpus, std::span<const Measured> groups, const WordSets& sets,
                    const WordCorpus& texts) {
  Table all = info().table("bias.lines");
  for (const Table& table :
       parallel_map(groups.size(), [&](std::size_t g) { return lines_of_group(corpus, groups[g], sets, texts); }))
    all.append(table, indices(table.rows()));
  return all;
}

}  // namespace vl::bias
