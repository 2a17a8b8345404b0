#include <fmt/format.h>

#include <algorithm>

#include "analyses/explicit/findings.hpp"
#include "analyses/phrases.hpp"
#include "analyses/plots.hpp"
#include "classify/evaluation.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "stats/resample.hpp"

namespace vl::explicitness {
namespace {

constexpr std::size_t kDraws = 999;
constexpr std::size_t kCurvePoints = 300;

struct Tested {
  const Opinions* opinions = nullptr;
  Classes predicted;
  Confusion counts;
  std::vector<CurvePoint> curve;
  Interval f1;
};

Confusion confusion_of(const Classes& predicted, const Classes& classes, std::span<const std::int32_t> items) {
  Confusion counts;
  for (const std::int32_t i : items) counts.add(predicted[i] == 1, classes[i] == 1);
  return counts;
}

std::string name_of(const Opinions& opinions) {
  std::string name =
      opinions.model == "svm" ? "SVM" : replace_all(replace_all(opinions.model, "_", " "), "bayes", "Bayes");
  if (opinions.features == "lyrics+genre") name += ", genre";
  return name + (opinions.balancing == "smote" ? ", SMOTE" : "") + (opinions.two_stage ? ", two-stage" : "");
}

void add_curves(std::span<const Tested* const> shown, Result& result) {
  std::vector<Curve> roc;
  std::vector<Curve> precision;
  for (const Tested* one : shown) {
    roc.push_back({fmt::format("{} ({:.3f})", name_of(*one->opinions), roc_area(one->curve)), {0}, {0}});
    precision.push_back({fmt::format("{} ({:.3f})", name_of(*one->opinions), average_precision(one->curve))});
    const std::size_t points = std::min(kCurvePoints, one->curve.size());
    for (std::size_t i = 1; i <= points; ++i) {
      const Confusion& counts = one->curve[i * one->curve.size() / points - 1].counts;
      roc.back().add(counts.false_alarm_rate(), counts.recall());
      precision.back().add(counts.recall(), counts.precision());
    }
  }
  const std::string which =
      "The default model, the lexicon, and the best one-stage form of each of the paper's models, with ";
  result.figures.push_back({"roc", "ROC curves", which + "the area under each.",
                            curves(roc, {"False positive rate", "True positive rate"})});
  result.figures.push_back({"precision_recall", "Precision and recall", which + "average precisions.",
                            curves(precision, {"Recall", "Precision"})});
}

/// The best by F1 of those that `fits`, of which there must be one.
const Tested* best_of(std::span<const Tested> all, const std::function<bool(const Opinions&)>& fits) {
  return &*std::ranges::max_element(all, {},
                                    [&](const Tested& one) { return fits(*one.opinions) ? one.counts.f1() : -1; });
}

}  // namespace

void compare_models(std::span<const Opinions> all, const Labelled& labelled, const Labels& unit, std::uint64_t seed,
                    Result& result) {
  const Classes classes = gathered(labelled.classes, labelled.tested);
  const Labels units = numbered_by_size(gathered(unit, labelled.tested));
  const auto f1_of = [&](const Classes& predicted, std::span<const std::int32_t> items) {
    return confusion_of(predicted, classes, items).f1();
  };
  const std::vector<Tested> tested = parallel_map(all.size(), [&](std::size_t m) {
    Tested one{.opinions = &all[m],
               .predicted = gathered(all[m].predicted, labelled.tested),
               .curve = sweep(gathered(all[m].scores, labelled.tested), classes)};
    one.counts = confusion_of(one.predicted, classes, indices(classes.size()));
    one.f1 = bootstrap_interval(units, kDraws, Random(seed, "f1"), std::bind_front(f1_of, std::cref(one.predicted)));
    return one;
  });
  Table& table = result.tables["explicit.metrics"] = info().table("explicit.metrics");
  for (const auto& [opinions, predicted, counts, curve, f1] : tested) {
    table.add_row({opinions->model, opinions->features, opinions->balancing, opinions->two_stage, counts.accuracy(),
                   counts.precision(), counts.recall(), counts.f1(), f1.low, f1.high, roc_area(curve),
                   average_precision(curve)});
  }

  const Tested& ours = tested[0];
  const Tested& lexicon = tested[1];
  const Tested* one_stage =
      best_of(tested, [](const Opinions& one) { return one.features.starts_with("lyrics") && !one.two_stage; });
  const Tested* two_stage = best_of(tested, [](const Opinions& one) { return one.two_stage; });
  const double area = roc_area(ours.curve);
  result.findings.push_back(fmt::format(
      "On {} that it had not seen, the default model has an F1 of {:.3f}{}: it finds {} of the explicit ones, and {} "
      "of those that it flags are explicit.{}",
      counted(classes.size(), "song"), ours.counts.f1(),
      std::isnan(ours.f1.low) ? "" : " (" + interval_phrase(ours.f1) + ")", percent(ours.counts.recall()),
      percent(ours.counts.precision()),
      area < 0.6 ? fmt::format(" That is about chance (ROC area {:.2f}), so check the labels.", area) : ""));
  const Interval gain = bootstrap_interval(units, kDraws, Random(seed, "f1"), [&](std::span<const std::int32_t> items) {
    return f1_of(ours.predicted, items) - f1_of(lexicon.predicted, items);
  });
  result.findings.push_back(fmt::format(
      "The lexicon alone has {:.3f}{}. The best of the paper's models has {:.3f} ({}), or {:.3f} with the lexicon "
      "behind it ({}).",
      lexicon.counts.f1(), gain.low <= 0 && gain.high >= 0 ? ", which cannot be told from that" : "",
      one_stage->counts.f1(), name_of(*one_stage->opinions), two_stage->counts.f1(), name_of(*two_stage->opinions)));

  std::vector<const Tested*> shown{&ours, &lexicon};
  for (const char* model : {"random_forest", "svm", "naive_bayes"})
    shown.push_back(best_of(tested, [&](const Opinions& one) { return one.model == model && !one.two_stage; }));
  add_curves(shown, result);
}

}  // namespace vl::explicitness
