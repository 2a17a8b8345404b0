#include "analyses/bias/bias.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyses/bias/findings.hpp"
#include "analyses/phrases.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "stats/resample.hpp"
#include "word2vec/vector_file.hpp"

namespace vl::bias {
namespace {

void count_set_words(Measured& measured, const WordCorpus& texts, const WordSets& sets, std::size_t fewest) {
  std::vector<std::size_t> counts(texts.words.size());
  for (const std::int32_t song : measured.group.songs) {
    for (const std::int32_t word : texts.texts[song]) ++counts[word];
  }
  for (const std::string& word : sets.all_words) {
    const std::int32_t id = texts.words.find(word);
    if (id != WordIndex::kAbsent && counts[id] >= fewest) measured.counts[word] = counts[id];
  }
}

/// A group's songs by artist or, with too few artists to resample, each alone.
std::vector<std::vector<std::int32_t>> units_of(const Group& group, const Labels& unit) {
  auto units = members_of(numbered_by_size(gathered(unit, group.songs)));
  if (units.size() < kFewestUnits) units = members_of(indices(group.songs.size()));
  for (auto& members : units) members = gathered(group.songs, members);
  return units;
}

void train_models(std::span<Measured> groups, const WordCorpus& texts, const Labels& unit, const Options& options,
                  const Context& context) {
  std::vector<Measured*> trained;
  const std::size_t each = 1 + options.runs;
  std::size_t words = 0;
  for (Measured& measured : groups) {
    if (!measured.group.note.empty()) continue;
    trained.push_back(&measured);
    words += each * measured.group.words * options.training.epochs_for(measured.group.words);
  }
  // The largest go first, so that threads finish together.
  std::ranges::stable_sort(trained, std::greater(), [](const Measured* one) { return one->group.words; });
  std::vector<Measured> plans;
  for (const Measured* measured : trained) plans.push_back(*measured);
  Progress progress(context, "Training on words", words);
  const auto effects = parallel_map(trained.size() * each, [&](std::size_t task) {
    const Measured& plan = plans[task / each];
    const std::size_t run = task % each;
    Random random(context.seed, "word2vec " + plan.group.name, run);
    Word2vecOptions training = options.training;
    training.epochs = static_cast<int>(training.epochs_for(plan.group.words));
    const auto songs =
        run > 0 && options.resample ? resample_units(units_of(plan.group, unit), random) : plan.group.songs;
    const WordVectors model = train_word2vec(texts, songs, training, random, &progress);
    if (run == 0) {
      score_model(*trained[task / each], model, context.seed);
      trained[task / each]->vectors = vector_file_bytes(model, true);
    }
    return effects_in(plan, model);
  });
  for (std::size_t g = 0; g < trained.size(); ++g)
    add_intervals(*trained[g], std::span(effects).subspan(g * each + 1, each - 1), options.resample);
}

Measured score_pretrained(const WordSets& sets, const Options& options, const Context& context) {
  // Of a large file, enough words are kept to match each of the sets' in frequency.
  constexpr std::size_t kCommonest = 20000;
  constexpr std::size_t kFollowing = 100;
  std::size_t keep_until = kCommonest;
  const WordVectors model = read_vector_file(options.pretrained, [&](std::string_view word, std::size_t rank) {
    if (sets.all_words.contains(word)) keep_until = std::max(keep_until, rank + kFollowing);
    return rank < keep_until;
  });
  Measured measured{.group = {.by = "pretrained", .name = Path(options.pretrained).filename()}};
  for (const std::string& word : sets.all_words) {
    if (model.words.find(word) != WordIndex::kAbsent) measured.counts[word] = 0;
  }
  choose_words({&measured, 1}, sets, false);
  score_model(measured, model, context.seed);
  return measured;
}

std::string training_method(const Options& options, const std::string& unit) {
  const Word2vecOptions& training = options.training;
  std::string runs = "Each group had one model, and so no interval.";
  if (options.runs > 0) {
    runs = fmt::format(
        "Intervals are Student's, from the spread of {} for each group, {}.", counted(options.runs, "further model"),
        options.resample
            ? fmt::format("each on a bootstrap sample of its {}s (of its songs, where it has under {} artists)", unit,
                          kFewestUnits)
            : "which differ only in seed; scores are means over all of them");
  }
  return fmt::format(
      "For each group, word2vec ({}, {} dimensions, window {}, {} negatives, words seen {} times or more) was trained "
      "from "
      "scratch on {}. {}{}",
      training.architecture, training.dimensions, training.window, training.negatives, training.min_count,
      options.repeats ? "its songs" : "the distinct lines of one version of each song", runs,
      options.shared_words ? " Groups that are compared were scored on the words that they share." : "");
}

std::string scoring_method(const WordSets& sets, const Options& options) {
  return fmt::format(
      "A word's association is its mean cosine to the {} words less that to the {} words, and a set's effect size is "
      "the mean "
      "association over its sample deviation (SC-WEAT). The sets are {}. An association was said to hold if it passed "
      "a permutation test "
      "after Benjamini-Hochberg adjustment, differed from random words as common, had an interval without zero, kept "
      "its sign "
      "without any one word, and rested on at least half of its set.",
      sets.attributes[0].name, sets.attributes[1].name,
      options.sets.empty() ? "those of Betti et al. (2023), which treat gender as binary"
                           : "from " + Path(options.sets).filename().string());
}

class BiasAnalysis final : public Analysis {
 public:
  [[nodiscard]] const AnalysisInfo& info() const override { return bias::info(); }
  [[nodiscard]] Fields fields() override { return fields_of(options_); }
  [[nodiscard]] std::string builds_on() const override { return "topics"; }

  [[nodiscard]] std::vector<Path> input_files() const override {
    std::vector<Path> files{options_.sets, options_.pretrained};
    std::erase(files, Path());
    return files;
  }

  void check(const Corpus& corpus) const override {
    const WordSets sets = read_word_sets(options_);
    if (!options_.pretrained.empty()) return;
    check_groupings(corpus, options_);
    const std::vector<std::int32_t> songs = eligible_songs(corpus, sets);
    if (2 * songs.size() < corpus.size()) {
      throw InputError(fmt::format("the word sets are English, and only {} of the {} are", with_commas(songs.size()),
                                   counted(corpus.size(), "song")),
                       "Give attributes and targets in their language with --sets FILE.toml, or keep the English songs "
                       "with --where language=en.");
    }
    require_songs(corpus, 20, "bias", "Add songs, or loosen --where.");
    std::size_t words = 0;
    for (const std::int32_t song : songs) {
      words += Words(corpus[song].lyrics).size();
      if (words >= static_cast<std::size_t>(options_.min_words)) return;
    }
    throw InputError(fmt::format("too little text for bias: word vectors need {} words, and the songs have {}",
                                 with_commas(options_.min_words), with_commas(words)),
                     "Add songs, or loosen --where.");
  }

  [[nodiscard]] Result run(const AnalysisInput& input) const override {
    const Corpus& corpus = input.corpus;
    const WordSets sets = read_word_sets(options_);
    Result result{.methods = {scoring_method(sets, options_)}};
    std::vector<Measured> groups;
    const std::vector<std::int32_t> eligible = eligible_songs(corpus, sets);
    const std::vector<std::int32_t> songs = options_.repeats ? eligible : one_version_each(corpus, eligible);
    const WordCorpus texts = training_texts(corpus, options_.pretrained.empty() ? songs : Labels(), sets, options_);
    if (options_.pretrained.empty()) {
      for (Group& group : make_groups(corpus, songs, texts, input.basis, options_))
        groups.push_back({.group = std::move(group)});
      if (groups.empty()) throw InputError("no song has a value for --by", "Name a column that is filled in, or all.");
      parallel_for(groups.size(),
                   [&](std::size_t g) { count_set_words(groups[g], texts, sets, options_.training.min_count); });
      choose_words(groups, sets, options_.shared_words);
      const Units units = resampling_units(corpus);
      train_models(groups, texts, units.label, options_, input.context);
      result.methods.insert(result.methods.begin(), training_method(options_, units.name));
    } else {
      groups.push_back(score_pretrained(sets, options_, input.context));
    }
    add_verdicts(groups);
    describe_scores(groups, sets, options_, result);
    result.tables["bias.lines"] = example_lines(corpus, groups, sets, texts);
    if (eligible.size() < corpus.size() && options_.pretrained.empty())
      result.findings.push_back(fmt::format("{} not in English, and left out.",
                                            counted(corpus.size() - eligible.size(), "song is", "songs are")));
    if (input.basis == nullptr && options_.by.empty() && options_.pretrained.empty())
      result.findings.emplace_back("For scores by topic too, run topics and then this again.");
    return result;
  }

 private:
  Options options_;
};

}  // namespace
}  // namespace vl::bias

std::unique_ptr<vl::Analysis> vl::make_bias() { return std::make_unique<bias::BiasAnalysis>(); }
