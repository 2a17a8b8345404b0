#include "analyses/explicit/grid.hpp"

#include <algorithm>

#include "classify/forest.hpp"
#include "classify/linear.hpp"
#include "classify/smote.hpp"
#include "classify/tfidf.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "stats/resample.hpp"
#include "text/lemmas.hpp"
#include "text/lyrics.hpp"
#include "text/stop_words.hpp"
#include "text/word_corpus.hpp"

namespace vl::explicitness {
namespace {

constexpr std::array kModels{"random_forest", "svm", "naive_bayes"};

Sparse counts_of(const WordCorpus& corpus) {
  Sparse counts(corpus.words.size());
  SparseRow row;
  for (const auto& text : corpus.texts) {
    row.clear();
    for (const std::int32_t word : text) row.push_back({word, 1});
    merge_entries(row);
    counts.add_row(row);
  }
  return counts;
}

/// Expanding a contraction leaves its first word and a stop word, so only the first is kept.
void emit_lemmas(const Song& song, const EmitWord& emit) {
  static const LanguageSet stop_list = language_set("scikit-learn");
  for (const std::string_view line : lines_of(song.lyrics)) {
    for (const Token& token : tag_line(line, song.language)) {
      const std::string_view lemma = std::string_view(token.lemma).substr(0, token.lemma.find('\''));
      const bool is_stop = ((stop_languages(token.word) | stop_languages(lemma)) & stop_list) != 0;
      if (!is_stop && !token.word.ends_with("n't") && lemma.size() > 1) emit(lemma);
    }
  }
}

/// Each block of counts is weighted by itself, and they stand side by side.
class Features {
 public:
  Features(std::span<const Sparse> blocks, std::span<const std::int32_t> training) : blocks_(blocks) {
    for (const Sparse& block : blocks) columns_ += weights_.emplace_back(block, training).columns();
  }

  [[nodiscard]] Sparse of(std::span<const std::int32_t> songs) const {
    Sparse features(columns_);
    SparseRow row;
    for (const std::int32_t song : songs) {
      row.clear();
      for (std::size_t b = 0, first = 0; b < blocks_.size(); first += weights_[b++].columns())
        weights_[b].append(blocks_[b].row(song), first, row);
      features.add_row(row);
    }
    return features;
  }

 private:
  std::span<const Sparse> blocks_;
  std::vector<Tfidf> weights_;
  std::size_t columns_ = 0;
};

/// Fills in the three models' opinions of one fold.
void test_fold(std::span<const Sparse> blocks, const Labelled& labelled, std::int32_t fold, const Options& options,
               Random random, std::span<Opinions> opinions) {
  std::vector<std::int32_t> training;
  std::vector<std::int32_t> tested;
  for (const std::int32_t i : indices(labelled.songs.size()))
    (labelled.fold[i] == fold ? tested : training).push_back(i);
  const Features features(blocks, training);
  Examples examples{features.of(training), gathered(labelled.classes, training)};
  if (opinions[0].balancing == "smote") examples = with_smote(std::move(examples), random);
  const Sparse queries = features.of(tested);
  const std::vector<double> votes = forest_votes(examples, queries, options.trees, random.next());
  const LinearModel svm = train_svm(examples, 1, random);
  const LinearModel bayes = train_naive_bayes(examples);
  for (std::size_t q = 0; q < tested.size(); ++q) {
    const std::array scores{votes[q] - 0.5, svm.score(queries.row(q)), bayes.score(queries.row(q))};
    for (std::size_t m = 0; m < scores.size(); ++m) {
      opinions[m].scores[tested[q]] = scores.at(m);
      opinions[m].predicted[tested[q]] = scores.at(m) > 0 ? 1 : 0;
    }
  }
}

}  // namespace

std::vector<Opinions> run_grid(const Corpus& corpus, const Labelled& labelled, const Options& options,
                               const Context& context) {
  const std::size_t size = labelled.songs.size();
  const Column& genres = corpus.column("genres");
  std::vector<Sparse> blocks{
      counts_of(index_words(
          size, [&](std::size_t i, const EmitWord& emit) { emit_lemmas(corpus[labelled.songs[i]], emit); })),
      counts_of(index_words(size, [&](std::size_t i, const EmitWord& emit) {
        for (const std::string_view genre : split(corpus.cell(genres, labelled.songs[i]).text(), ';')) {
          if (!genre.empty()) emit(genre);
        }
      }))};
  if (blocks.back().columns() == 0) blocks.pop_back();

  std::vector<Opinions> grid;
  for (const char* features : std::vector{"lyrics", "lyrics+genre"}) {
    for (const char* balancing : {"none", "smote"}) {
      for (const char* model : kModels)
        grid.push_back({model, features, balancing, false, std::vector<double>(size), Classes(size)});
    }
  }
  grid.resize(2 * kModels.size() * blocks.size());
  const std::size_t folds = options.validation == "holdout" ? 1 : count_groups(labelled.fold);
  Progress progress(context, "Comparing models", 2 * blocks.size() * folds);
  parallel_for(2 * blocks.size() * folds, [&](std::size_t task) {
    const std::size_t setting = task / folds;
    test_fold(std::span(blocks).first(1 + setting / 2), labelled, static_cast<std::int32_t>(task % folds), options,
              Random(context.seed, "grid", task), std::span(grid).subspan(setting * kModels.size(), kModels.size()));
    progress.advance();
  });
  return grid;
}

Opinions with_second_stage(Opinions opinions, const Classes& matched) {
  const auto [lowest, highest] = std::ranges::minmax(opinions.scores);
  opinions.two_stage = true;
  for (std::size_t i = 0; i < matched.size(); ++i) {
    opinions.scores[i] += matched[i] * (highest - lowest + 1);
    opinions.predicted[i] |= matched[i];
  }
  return opinions;
}

}  // namespace vl::explicitness
