#include "analyses/explicit/labelled.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "classify/evaluation.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "stats/resample.hpp"

namespace vl::explicitness {
namespace {

constexpr std::size_t kFewestOfAClass = 20;

/// How many groups have a song of each class.
std::array<std::size_t, 2> groups_by_class(const Classes& classes, const Labels& group) {
  std::array<std::set<std::int32_t>, 2> seen;
  for (std::size_t i = 0; i < classes.size(); ++i) seen.at(classes[i]).insert(group[i]);
  return {seen[0].size(), seen[1].size()};
}

/// Songs joined by an artist or a family. Where covers chain too many artists together, a family goes with its first.
Labels artist_groups(const Corpus& corpus, std::span<const std::int32_t> songs, const Labels& family,
                     std::size_t folds) {
  DisjointSets sets(songs.size());
  for (const Labels& labels : {family, gathered(group_values(corpus.all(&Song::artist)).label, songs)}) {
    for (const auto& members : members_of(labels)) {
      for (const std::int32_t member : members) sets.join(member, members.front());
    }
  }
  Labels linked = numbered_by_size(sets.roots());
  return group_sizes(linked)[0] * folds <= songs.size() ? linked
                                                        : numbered_by_size(gathered(authors_of(corpus), songs));
}

}  // namespace

std::string_view label_source(const Corpus& corpus, std::size_t song) {
  return corpus.has_column("explicit_source") ? corpus.cell(corpus.column("explicit_source"), song).text() : "input";
}

Labelled labelled_songs(const Corpus& corpus, const Options& options, std::uint64_t seed) {
  const Column& flags = corpus.column("explicit");
  Labelled labelled;
  std::size_t withheld = 0;
  for (const std::int32_t song : indices(corpus.size())) {
    if (corpus.cell(flags, song).is_null() || (options.english_only && corpus[song].language != "en")) continue;
    const bool may_train = options.spotify_labels || label_source(corpus, song) != "spotify";
    may_train ? labelled.songs.push_back(song) : void(++withheld);
  }
  labelled.available = labelled.songs.size();
  Random(seed, "labelled sample").shuffle(std::span(labelled.songs));
  labelled.songs.resize(std::min<std::size_t>(labelled.available, options.most_songs));
  std::ranges::sort(labelled.songs);
  for (const std::int32_t song : labelled.songs) labelled.classes.push_back(corpus.cell(flags, song).flag() ? 1 : 0);

  labelled.group = numbered_by_size(gathered(group_values(corpus.all(&Song::family)).label, labelled.songs));
  const auto [clean, flagged] = groups_by_class(labelled.classes, labelled.group);
  if (std::min(clean, flagged) < kFewestOfAClass) {
    const std::string kind = options.english_only ? "English " : "";
    throw InputError(
        clean + flagged == 0
            ? fmt::format("no {}song has a label that says whether it is explicit", kind)
            : fmt::format(
                  "too few labels to learn from: it needs {0} explicit and {0} clean {1}songs, and has {2} and {3}",
                  kFewestOfAClass, kind, flagged, clean),
        withheld > 0 ? fmt::format("{} from Spotify, whose terms may forbid training; --spotify-labels uses them.",
                                   counted(withheld, "flag is", "flags are"))
                     : "Import a column named explicit, or use verselens screen, which needs no labels.");
  }
  if (options.validation == "grouped") {
    Labels artists = artist_groups(corpus, labelled.songs, labelled.group, options.folds);
    labelled.by_artist =
        std::ranges::min(groups_by_class(labelled.classes, artists)) >= static_cast<std::size_t>(options.folds) &&
        count_groups(artists) < count_groups(labelled.group);
    if (labelled.by_artist) labelled.group = std::move(artists);
  }
  labelled.fold = stratified_folds(labelled.classes, labelled.group, options.folds, Random(seed, "folds"));
  labelled.tested = indices(labelled.songs.size());
  if (options.validation == "holdout")
    std::erase_if(labelled.tested, [&](std::int32_t i) { return labelled.fold[i] != 0; });
  return labelled;
}

}  // namespace vl::explicitness
