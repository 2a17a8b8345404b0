#include "analyses/explicit/explicit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyses/explicit/findings.hpp"
#include "analyses/explicit/model.hpp"
#include "analyses/phrases.hpp"
#include "classify/evaluation.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "lexicon/policy.hpp"
#include "stats/resample.hpp"

namespace vl::explicitness {
namespace {

constexpr double kDoubt = 0.1;

/// What the lexicon finds in each labelled song.
struct Readings {
  Readings(const Corpus& corpus, const Labelled& labelled)
      : features(labelled.songs.size()), verdicts(features.size()), weights(features.size()), terms(features.size()) {
    const Policy policy;
    PerThread<Lexicon::Memory> memory;
    parallel_for(features.size(), [&](std::size_t i) {
      const Song& song = corpus[labelled.songs[i]];
      const std::vector<Match> matches = policy.lexicon().find(song.lyrics, song.language, memory.local());
      features[i] = SongFeatures(song.lyrics, matches);
      weights[i] = lexicon_score(matches);
      std::set<std::string> found;
      for (const Match& match : matches) {
        verdicts[i] = std::max(verdicts[i], policy.verdict_for(*match.term));
        if (match.term->severity >= Severity::moderate) found.insert(replace_all(match.term->text, "*", ""));
      }
      terms[i] = join(std::vector(found.begin(), found.end()), ", ");
    });
  }

  std::vector<SongFeatures> features;
  std::vector<Verdict> verdicts;
  std::vector<double> weights;
  std::vector<std::string> terms;
};

/// Sets the highest threshold at which the policy and the model together stop the wanted share of explicit songs.
void set_review_threshold(Trained& trained, const Readings& readings, const Classes& classes, double recall,
                          Result& result) {
  std::vector<double> scores = trained.probabilities;
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = readings.verdicts[i] == Verdict::clean ? scores[i] : 1;
  const auto curve = sweep(scores, classes);
  const auto enough =
      std::ranges::find_if(curve, [&](const CurvePoint& point) { return point.counts.recall() >= recall; });
  ScreeningModel& model = trained.model;
  model.explicit_from = std::max(model.explicit_from, 0.5);  // Nothing that is likelier clean is blocked unseen.
  model.review_from = std::min(enough->threshold, model.explicit_from);
  Confusion stopped;
  double reviewed = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    stopped.add(scores[i] >= model.review_from, classes[i] == 1);
    const bool is_blocked =
        readings.verdicts[i] == Verdict::is_explicit || trained.probabilities[i] >= model.explicit_from;
    reviewed += scores[i] >= model.review_from && !is_blocked ? 1 : 0;
  }
  result.findings.push_back(fmt::format(
      "`screen` will block at a probability of {:.2f} and send to review at {:.2f}. With the built-in policy, that "
      "passes {} of these explicit songs as clean, and sends {} of all to review.",
      model.explicit_from, model.review_from, percent(1 - stopped.recall()),
      percent(reviewed / static_cast<double>(scores.size()))));
}

void add_songs(const Corpus& corpus, const Labelled& labelled, const Trained& trained, const Readings& readings,
               Result& result) {
  Table& table = result.tables["explicit.songs"] = info().table("explicit.songs");
  // The likeliest label errors come first.
  const auto agreement = [&](std::int32_t i) {
    return labelled.classes[i] == 1 ? trained.probabilities[i] : 1 - trained.probabilities[i];
  };
  std::vector<std::int32_t> order = indices(labelled.songs.size());
  std::ranges::stable_sort(order, {}, agreement);
  std::array<std::size_t, 2> doubted{};
  for (const std::int32_t i : order) {
    const Song& song = corpus[labelled.songs[i]];
    table.add_row({song.id, song.title, song.artist, song.genre, labelled.classes[i] == 1,
                   label_source(corpus, labelled.songs[i]), labelled.fold[i], trained.probabilities[i],
                   trained.predicted[i] == 1, agreement(i) < kDoubt, readings.terms[i]});
    doubted.at(labelled.classes[i]) += agreement(i) < kDoubt ? 1 : 0;
  }
  if (doubted[0] + doubted[1] == 0) return;
  result.findings.push_back(
      fmt::format("{} likely wrong, or of another version: {} marked clean and {} marked explicit. They head the table "
                  "explicit.songs.",
                  counted(doubted[0] + doubted[1], "label is", "labels are"), doubted[0], doubted[1]));
}

std::vector<std::string> methods(const Labelled& labelled, const Trained& trained, const Options& options) {
  const std::size_t size = labelled.songs.size();
  const auto flagged = static_cast<double>(std::ranges::count(labelled.classes, 1));
  return {fmt::format("{} labelled {}songs{}, {} of them explicit, were divided into {} stratified folds that kept "
                      "together each song's versions{}. {}",
                      with_commas(size), options.english_only ? "English " : "",
                      size < labelled.available ? ", a random sample of " + with_commas(labelled.available) : "",
                      percent(flagged / static_cast<double>(size)), options.folds,
                      labelled.by_artist ? " and each artist's songs" : "",
                      options.validation == "holdout" ? "One fold was tested." : "Each was tested in turn."),
          fmt::format("The paper's models (a random forest of {} trees, a linear SVM, multinomial naive Bayes) read "
                      "TF-IDF of lemmas without stop "
                      "words. Vocabulary, weights and SMOTE (k = 5) were fitted on training songs only. The second "
                      "stage is verselens's lexicon of strong terms.",
                      options.trees),
          fmt::format("The default model is a logistic regression on the lexicon's matches and on an SVM's score of "
                      "words and runs of four letters. "
                      "It never reads genre. What it reads, and its threshold, were chosen by cross-validation within "
                      "the training folds; on all "
                      "the songs, the choice was {}.",
                      trained.reads)};
}

class ExplicitAnalysis final : public Analysis {
 public:
  [[nodiscard]] const AnalysisInfo& info() const override { return explicitness::info(); }
  [[nodiscard]] Fields fields() override { return fields_of(options_); }
  void check(const Corpus& corpus) const override { (void)labelled_songs(corpus, options_, 0); }

  [[nodiscard]] Result run(const AnalysisInput& input) const override {
    const Corpus& corpus = input.corpus;
    const Labelled labelled = labelled_songs(corpus, options_, input.context.seed);
    const std::size_t size = labelled.songs.size();
    const Readings readings(corpus, labelled);
    Trained trained = train_model(readings.features, labelled.classes, labelled.fold, input.context);
    Classes matched;
    for (const Verdict verdict : readings.verdicts) matched.push_back(verdict == Verdict::is_explicit ? 1 : 0);
    const bool most_are_explicit = 2 * static_cast<std::size_t>(std::ranges::count(labelled.classes, 1)) > size;
    std::vector<Opinions> all{
        {.model = "default",
         .features = trained.reads,
         .scores = trained.probabilities,
         .predicted = trained.predicted},
        {.model = "lexicon", .features = "lexicon", .scores = readings.weights, .predicted = matched},
        {.model = "majority",
         .features = "none",
         .scores = std::vector<double>(size),
         .predicted = Classes(size, most_are_explicit ? 1 : 0)}};
    for (const Opinions& opinions : run_grid(corpus, labelled, options_, input.context))
      all.insert(all.end(), {opinions, with_second_stage(opinions, matched)});

    Result result{.methods = methods(labelled, trained, options_)};
    const Labels unit = gathered(resampling_units(corpus).label, labelled.songs);
    compare_models(all, labelled, unit, input.context.seed, result);
    set_review_threshold(trained, readings, labelled.classes, options_.recall, result);
    describe_words(corpus, labelled, result);
    describe_genres(corpus, labelled, unit, trained.predicted, result);
    add_songs(corpus, labelled, trained, readings, result);
    trained.model.save(result);
    return result;
  }

 private:
  Options options_;
};

}  // namespace
}  // namespace vl::explicitness

std::unique_ptr<vl::Analysis> vl::make_explicit() { return std::make_unique<explicitness::ExplicitAnalysis>(); }
