#include "analyses/explicit/options.hpp"

namespace vl::explicitness {

void describe(Fields& fields, Options& options) {
  fields
      .add("validation", options.validation,
           "grouped tests on each fold in turn, with no artist in two. holdout tests on one stratified fold. Neither "
           "parts a song's versions.")
      .one_of({"grouped", "holdout"})
      .published("holdout");
  fields.add("folds", options.folds, "Parts into which the labelled songs are divided.").at_least(3).at_most(20);
  fields.add("english_only", options.english_only, "Leaves out songs in other languages.").published("true");
  fields.add("trees", options.trees, "In each random forest.").at_least(1).at_most(5000);
  fields.add("recall", options.recall, "The share of explicit songs that `screen` should block or send to review.")
      .at_least(0.5)
      .at_most(1);
  fields.add("most_songs", options.most_songs, "With more labelled songs than this, it takes a random sample.")
      .at_least(100);
  fields.add("spotify_labels", options.spotify_labels,
             "Also trains on flags that `enrich` fetched from Spotify, whose terms may forbid that. Its false also "
             "means unknown.");
}

const AnalysisInfo& info() {
  using enum Type;
  static const AnalysisInfo declared{
      .name = "explicit",
      .title = "Explicit content",
      .help = "Compares classifiers on songs labelled explicit or not, and trains the model that `screen` uses.",
      .tables = {
          {"explicit.metrics",
           "Each model on songs that it did not see.",
           {{"model", text, "default, lexicon, majority, random_forest, svm or naive_bayes."},
            {"features", text, "What it reads."},
            {"balancing", text, "none or smote."},
            {"two_stage", flag, "A strong term of the lexicon turns a negative positive."},
            {"accuracy", real, ""},
            {"precision", real, ""},
            {"recall", real, ""},
            {"f1", real, "Of the explicit class, over all tested songs."},
            {"ci_low", real, "Of F1's 95% interval, resampling artists."},
            {"ci_high", real, ""},
            {"roc_auc", real, ""},
            {"average_precision", real, ""}}},
          {.name = "explicit.genres",
           .help = "Explicit songs and the default model's errors, by genre.",
           .schema = {{"genre", text, ""},
                      {"songs", integer, "Labelled ones."},
                      {"explicit_share", real, ""},
                      {"ci_low", real, "Of Wilson's 95% interval, widened for songs that share an artist."},
                      {"ci_high", real, ""},
                      {"false_positive_rate", real, "Of its tested clean songs."},
                      {"false_negative_rate", real, "Of its tested explicit songs."}},
           .leads_to = "explicit.songs",
           .keys = {"genre"}},
          {"explicit.songs",
           "Each labelled song, with the default model's opinion of it from the other folds.",
           {{"id", text, ""},
            {"title", text, ""},
            {"artist", text, ""},
            {"genre", text, ""},
            {"explicit", flag, "Its label."},
            {"label_source", text, "input, corrections or spotify."},
            {"fold", integer, "From 0. With holdout, 0 is the one tested."},
            {"probability", real, ""},
            {"predicted", flag, ""},
            {"doubted", flag, "The label is likely wrong: the model gives it under 10%."},
            {"terms", text, "The lexicon's strong and moderate terms in it."}}},
          {"explicit.words",
           "The words that most set explicit songs apart, and clean ones.",
           {{"explicit", flag, ""},
            {"word", text, ""},
            {"songs", integer, "Of that class, with the word."},
            {"keyness", real, ""}}},
      }};
  return declared;
}

}  // namespace vl::explicitness
