#include <fmt/format.h>

#include <algorithm>

#include "analyses/explicit/findings.hpp"
#include "analyses/periods.hpp"
#include "analyses/phrases.hpp"
#include "analyses/plots.hpp"
#include "classify/evaluation.hpp"
#include "stats/resample.hpp"
#include "stats/shares.hpp"
#include "text/keyness.hpp"

namespace vl::explicitness {

void describe_genres(const Corpus& corpus, const Labelled& labelled, const Labels& unit, const Classes& predicted,
                     Result& result) {
  constexpr std::size_t kMostPlotted = 15;
  constexpr std::size_t kFewestPlotted = 20;
  const Grouping genres = group_values(gathered(corpus.all(&Song::genre), labelled.songs));
  std::vector<Confusion> errors(genres.names.size());
  for (const std::int32_t i : labelled.tested) {
    if (genres.label[i] >= 0) errors[genres.label[i]].add(predicted[i] == 1, labelled.classes[i] == 1);
  }
  Table& table = result.tables["explicit.genres"] = info().table("explicit.genres");
  const auto members = members_of(genres.label);
  std::vector<std::string> names;
  Series shares;
  for (std::size_t g = 0; g < members.size(); ++g) {
    const Classes classes = gathered(labelled.classes, members[g]);
    const Share share =
        clustered_shares(Labels(classes.begin(), classes.end()), numbered_by_size(gathered(unit, members[g])), 2)[1];
    const Confusion& counts = errors[g];
    table.add_row({genres.names[g], classes.size(), share.value, share.interval.low, share.interval.high,
                   counts.false_alarms / (counts.false_alarms + counts.rejections),
                   counts.misses / (counts.misses + counts.hits)});
    if (g >= kMostPlotted || classes.size() < kFewestPlotted) continue;
    names.push_back(genres.names[g]);
    shares.values.push_back(100 * share.value);
    shares.intervals.push_back({100 * share.interval.low, 100 * share.interval.high});
    shares.links.push_back({"explicit.songs", {{"genre", genres.names[g]}}});
  }
  if (names.size() < 2) return;
  const auto [least, most] = std::ranges::minmax_element(shares.values);
  result.findings.push_back(fmt::format(
      "Among the main genres, the share labelled explicit runs from {} in {} to {} in {}.", percent(*least / 100),
      names[least - shares.values.begin()], percent(*most / 100), names[most - shares.values.begin()]));
  result.figures.push_back({"genres", "Explicit songs by genre", "With 95% intervals.",
                            dots(names, {&shares, 1}, "Labelled explicit (%)", true)});
}

void describe_words(const Corpus& corpus, const Labelled& labelled, Result& result) {
  constexpr std::size_t kWords = 60;
  const WordCorpus words = label_words(gathered(corpus.all(&Song::lyrics), labelled.songs),
                                       gathered(corpus.all(&Song::language), labelled.songs));
  const auto best = key_words(words, Labels(labelled.classes.begin(), labelled.classes.end()),
                              gathered(authors_of(corpus), labelled.songs), kWords);
  Table& table = result.tables["explicit.words"] = info().table("explicit.words");
  for (const bool is_explicit : {true, false}) {
    std::vector<std::pair<std::string, double>> sizes;
    for (const KeyWord& word : best[is_explicit ? 1 : 0]) {
      table.add_row({is_explicit, word.word, word.songs, word.keyness});
      sizes.emplace_back(word.word, word.keyness);
    }
    const std::string kind = is_explicit ? "explicit" : "clean";
    result.figures.push_back({kind + "_words", "Words of " + kind + " songs",
                              "Larger words set these songs further apart from the others.", word_cloud(sizes)});
  }
}

}  // namespace vl::explicitness
