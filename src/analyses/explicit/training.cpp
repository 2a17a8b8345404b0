#include <algorithm>
#include <array>
#include <cmath>

#include "analyses/explicit/model.hpp"
#include "classify/evaluation.hpp"
#include "core/parallel.hpp"
#include "stats/resample.hpp"

namespace vl::explicitness {
namespace {

constexpr std::int32_t kNoFold = -1;

struct Reading {
  const char* name;
  bool lexicon;
  bool text;
};
constexpr std::array<Reading, 3> kReadings{
    {{"lexicon", true, false}, {"lexicon+ngrams", true, true}, {"ngrams", false, true}}};

/// An SVM on features scaled by their naive Bayes log ratios (Wang and Manning, 2012), folded into its weights.
LinearModel train_text(const Sparse& text, const Classes& classes, std::span<const std::int32_t> rows, Random random) {
  constexpr double kCost = 0.3;
  Examples examples{.features = Sparse(text.columns()), .classes = gathered(classes, rows)};
  for (const std::int32_t row : rows) examples.features.add_row(text.row(row));
  const std::vector<float> ratios = train_naive_bayes(examples).weights;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (auto& entry : examples.features.row(i)) entry.value *= ratios[entry.index];
  }
  LinearModel model = train_svm(examples, kCost, random);
  std::ranges::transform(model.weights, ratios, model.weights.begin(), std::multiplies());
  return model;
}

class Trainer {
 public:
  Trainer(std::span<const SongFeatures> songs, const Classes& classes, const Labels& fold, const Context& context)
      : songs_(songs), classes_(&classes), fold_(&fold), folds_(static_cast<std::int32_t>(count_groups(fold))) {
    Sparse text(kTextFeatures);
    const auto merged = [&](std::size_t i) {
      SparseRow row = songs[i].text;
      merge_entries(row);
      return row;
    };
    for (const SparseRow& row : parallel_map(songs.size(), merged, 64)) text.add_row(row);
    std::vector<std::pair<std::int32_t, std::int32_t>> left_out{{kNoFold, kNoFold}};
    for (std::int32_t a = kNoFold; a < folds_; ++a) {
      for (std::int32_t b = a + 1; b < folds_; ++b) left_out.emplace_back(a, b);
    }
    Progress progress(context, "Training the default model", left_out.size());
    auto models = parallel_map(left_out.size(), [&](std::size_t i) {
      LinearModel model = train_text(text, classes, rows_outside(left_out[i].first, left_out[i].second),
                                     Random(context.seed, "text", i));
      progress.advance();
      return model;
    });
    for (std::size_t i = 0; i < models.size(); ++i) text_models_[left_out[i]] = std::move(models[i]);
  }

  [[nodiscard]] std::int32_t folds() const { return folds_; }

  /// The best model that the songs outside fold `unseen` can give, by cross-validation among them.
  [[nodiscard]] std::pair<ScreeningModel, const char*> fit(std::int32_t unseen) const {
    const std::vector<std::int32_t> rows = rows_outside(unseen, unseen);
    std::pair<ScreeningModel, const char*> best;
    double least_loss = INFINITY;
    for (const Reading& reading : kReadings) {
      const Matrix features = stacked(unseen, reading);
      const std::vector<double> chances = gathered(cross_validated(features, unseen), rows);
      double loss = 0;
      for (std::size_t i = 0; i < rows.size(); ++i)
        loss -= std::log(1e-12 + ((*classes_)[rows[i]] == 1 ? chances[i] : 1 - chances[i]));
      if (loss >= least_loss) continue;
      least_loss = loss;
      best = {{.text = text_models_.at({kNoFold, unseen}),
               .combination = train_logistic(rows_at(features, rows), gathered(*classes_, rows))},
              reading.name};
      // With calibrated probabilities, F1 is highest when they are cut at half of it (Lipton et al., 2014).
      const auto curve = sweep(chances, gathered(*classes_, rows));
      best.first.explicit_from =
          std::ranges::max(curve, {}, [](const CurvePoint& point) { return point.counts.f1(); }).counts.f1() / 2;
    }
    return best;
  }

 private:
  [[nodiscard]] std::vector<std::int32_t> rows_outside(std::int32_t a, std::int32_t b) const {
    std::vector<std::int32_t> rows = indices(songs_.size());
    std::erase_if(rows, [&](std::int32_t row) { return (*fold_)[row] == a || (*fold_)[row] == b; });
    return rows;
  }

  /// Each song's text is scored by a model that saw neither its fold nor `unseen`.
  [[nodiscard]] Matrix stacked(std::int32_t unseen, const Reading& reading) const {
    Matrix features(songs_.size(), songs_[0].lexicon.size() + 1);
    for (const std::int32_t i : rows_outside(unseen, unseen)) {
      if (reading.lexicon) std::ranges::copy(songs_[i].lexicon, &features(i, 0));
      if (reading.text)
        features.row(i).back() =
            static_cast<float>(text_models_.at(std::minmax(unseen, (*fold_)[i])).score(songs_[i].text));
    }
    return features;
  }

  [[nodiscard]] std::vector<double> cross_validated(const Matrix& features, std::int32_t unseen) const {
    std::vector<double> chances(songs_.size());
    for (std::int32_t fold = 0; fold < folds_; ++fold) {
      if (fold == unseen) continue;
      const std::vector<std::int32_t> rows = rows_outside(unseen, fold);
      const LinearModel model = train_logistic(rows_at(features, rows), gathered(*classes_, rows));
      for (std::size_t i = 0; i < songs_.size(); ++i) {
        if ((*fold_)[i] == fold) chances[i] = logistic(dot(features.row(i), model.weights) + model.bias);
      }
    }
    return chances;
  }

  std::span<const SongFeatures> songs_;
  const Classes* classes_;
  const Labels* fold_;
  std::int32_t folds_;
  /// By the folds that they did not see, the lower first.
  std::map<std::pair<std::int32_t, std::int32_t>, LinearModel> text_models_;
};

}  // namespace

Trained train_model(std::span<const SongFeatures> songs, const Classes& classes, const Labels& fold,
                    const Context& context) {
  const Trainer trainer(songs, classes, fold, context);
  auto fits =
      parallel_map(trainer.folds() + 1, [&](std::size_t i) { return trainer.fit(static_cast<std::int32_t>(i) - 1); });
  Trained trained{.model = std::move(fits[0].first), .reads = fits[0].second};
  for (std::size_t i = 0; i < songs.size(); ++i) {
    const ScreeningModel& model = fits[fold[i] + 1].first;
    trained.predicted.push_back(
        trained.probabilities.emplace_back(model.probability(songs[i])) >= model.explicit_from ? 1 : 0);
  }
  return trained;
}

}  // namespace vl::explicitness
