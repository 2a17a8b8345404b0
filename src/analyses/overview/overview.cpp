#include "analyses/overview/overview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analyses/periods.hpp"
#include "analyses/phrases.hpp"
#include "analyses/plots.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "stats/resample.hpp"
#include "text/keyness.hpp"
#include "text/language.hpp"
#include "text/metrics.hpp"
#include "text/script.hpp"

namespace vl {
namespace {

constexpr std::size_t kGroupsShown = 12;
constexpr std::size_t kDraws = 499;

const AnalysisInfo& overview_info() {
  using enum Type;
  static const AnalysisInfo declared{
      .name = "overview",
      .title = "The corpus",
      .help = "Describes the corpus: genres, decades, lengths, languages, diversity and key words.",
      .is_descriptive = true,
      .tables = {
          {"overview.groups",
           "Length, diversity and key words by group.",
           {{"group", text, "A value of the column `by`."},
            {"songs", integer, ""},
            {"median_words", real, ""},
            {"diversity", real, "The mean share of distinct words in each run of 50, which length does not sway."},
            {"ci_low", real, "Of its 95% interval."},
            {"ci_high", real, ""},
            {"key_words", text, ""}}},
          {"overview.key_words",
           "The words that set each group apart.",
           {{"group", text, ""},
            {"word", text, ""},
            {"songs", integer, "Of the group, that hold the word."},
            {"expected", real, "At the corpus's rate."},
            {"keyness", real, "Half the log-likelihood ratio."}}},
          {"overview.decades",
           "Songs by genre and decade.",
           {{"genre", text, ""}, {"decade", integer, ""}, {"songs", integer, ""}}},
          {"overview.songs",
           "Each song's measures.",
           {{"id", text, ""},
            {"words", integer, ""},
            {"lines", integer, ""},
            {"diversity", real, "Empty under 50 words."},
            {"entropy", real, ""},
            {"repeat_ratio", real, "Empty for a text of one line."},
            {"chorus_score", real, "Likewise."},
            {"script", text, "Of most of its letters."},
            {"script_share", real, ""}},
           false}}};
  return declared;
}

std::string leading_shares(const Grouping& grouping, std::size_t total) {
  const auto sizes = group_sizes(grouping.label);
  std::vector<std::string> shares;
  for (std::size_t g = 0; g < std::min<std::size_t>(3, sizes.size()) && (g == 0 || 200 * sizes[g] >= total); ++g) {
    shares.push_back(
        fmt::format("{} ({})", grouping.names[g], percent(static_cast<double>(sizes[g]) / static_cast<double>(total))));
  }
  return in_prose(shares);
}

void describe_songs(const Corpus& corpus, std::span<const LyricMetrics> metrics, Result& result) {
  Table& table = result.tables["overview.songs"] = overview_info().table("overview.songs");
  const auto scripts = parallel_map(corpus.size(), [&](std::size_t i) { return main_script(corpus[i].lyrics); }, 256);
  std::vector<double> lengths;
  std::vector<int> years;
  for (std::size_t i = 0; i < corpus.size(); ++i) {
    const LyricMetrics& one = metrics[i];
    table.add_row({corpus[i].id, one.words, one.lines, one.diversity, one.entropy, one.repeat_ratio, one.chorus_score,
                   scripts[i].name, scripts[i].share});
    lengths.push_back(static_cast<double>(one.words));
    if (const auto year = corpus[i].year) years.push_back(*year);
  }
  const std::size_t artists = group_values(corpus.all(&Song::artist)).names.size();
  const std::size_t versions = corpus.size() - group_values(corpus.all(&Song::family)).names.size();
  result.findings.push_back(
      fmt::format("The corpus has {}{}{}, with a median length of {:.0f} words.{}", counted(corpus.size(), "song"),
                  artists == 0 ? "" : " by " + counted(artists, "artist"),
                  years.empty() ? "" : fmt::format(" from {} to {}", std::ranges::min(years), std::ranges::max(years)),
                  quantile(lengths, 0.5),
                  versions == 0 ? ""
                                : fmt::format(" It counts {} of other songs in it, such as covers and remixes.",
                                              counted(versions, "version"))));
  if (const std::size_t flat = std::ranges::count(metrics, 1U, &LyricMetrics::lines); flat > 0) {
    result.findings.push_back(
        fmt::format("There are no line breaks in {}, so no line metrics are given for those.", counted(flat, "song")));
  }
  result.figures.push_back({"lengths", "Length",
                            "Words per song, with repeats written out. The last bar takes the few longest.",
                            histogram(lengths, "Words")});
}

void describe_languages(const Corpus& corpus, Result& result) {
  Grouping languages = group_values(corpus.all(&Song::language));
  if (languages.names.empty()) return;
  for (std::string& name : languages.names) name = language_name(name);
  result.findings.push_back(fmt::format("By language, the songs are {}{}.", languages.names.size() > 3 ? "mainly " : "",
                                        leading_shares(languages, corpus.size())));
  if (languages.names.size() == 1) return;
  const Grouping shown = largest_groups(languages, kGroupsShown);
  const auto sizes = group_sizes(shown.label);
  result.figures.push_back({"languages", "Languages", "The language that most of each song is in.",
                            bars(shown.names, std::vector<Series>{{"songs", {sizes.begin(), sizes.end()}}}, "Songs")});
}

void describe_decades(const Corpus& corpus, Result& result) {
  Table& table = result.tables["overview.decades"] = overview_info().table("overview.decades");
  const Grouping genres = group_values(corpus.all(&Song::genre));
  const Periods decades(corpus, 10);
  const Grid<double> counts = decades.count(genres.label);
  for (std::size_t g = 0; g < counts.rows(); ++g) {
    for (std::size_t d = 0; d < counts.columns(); ++d) {
      if (counts(g, d) > 0) table.add_row({genres.names[g], decades.starts[d], static_cast<int>(counts(g, d))});
    }
  }
  if (genres.names.size() > 1)
    result.findings.push_back(fmt::format("The largest genres are {}.", leading_shares(genres, corpus.size())));
  if (decades.starts.empty()) return;
  const Grouping shown = largest_groups(genres, 8, "no genre");
  const Grid<double> shown_counts = decades.count(shown.label);
  std::vector<Series> series;
  for (std::size_t g = 0; g < shown_counts.rows(); ++g)
    series.push_back({shown.names[g], {shown_counts.row(g).begin(), shown_counts.row(g).end()}});
  result.figures.push_back({"decades", "Songs by decade and genre", "Songs without a year are left out.",
                            stacked_columns(decades.names(), series, {"Decade", "Songs"})});
}

void describe_groups(const AnalysisInput& input, const std::string& by, const std::vector<LyricMetrics>& metrics,
                     Result& result) {
  const Corpus& corpus = input.corpus;
  const Grouping groups = group_songs(corpus, by);
  const auto members = members_of(groups.label);
  const auto words = members.size() < 2 ? std::vector<std::vector<KeyWord>>(members.size())
                                        : key_words(label_words(corpus.all(&Song::lyrics), corpus.all(&Song::language)),
                                                    groups.label, authors_of(corpus), 20);
  const Units units = resampling_units(corpus);
  Series diversity{.values = std::vector<double>(members.size()), .intervals = std::vector<Interval>(members.size())};
  parallel_for(members.size(), [&](std::size_t g) {
    std::vector<double> values;
    Labels unit;
    for (const std::int32_t song : members[g]) {
      if (const auto value = metrics[song].diversity) {
        values.push_back(*value);
        unit.push_back(units.label[song]);
      }
    }
    diversity.values[g] = mean(values);
    diversity.intervals[g] = bootstrap_interval(unit, kDraws, Random(input.context.seed, "diversity", g),
                                                [&](auto items) { return mean(gathered(values, items)); });
  });

  Table& table = result.tables["overview.groups"] = overview_info().table("overview.groups");
  Table& key_table = result.tables["overview.key_words"] = overview_info().table("overview.key_words");
  for (std::size_t g = 0; g < members.size(); ++g) {
    std::vector<double> lengths;
    for (const std::int32_t song : members[g]) lengths.push_back(static_cast<double>(metrics[song].words));
    table.add_row({groups.names[g], members[g].size(), quantile(lengths, 0.5), diversity.values[g],
                   diversity.intervals[g].low, diversity.intervals[g].high, word_list(words[g], 10)});
    for (const KeyWord& word : words[g])
      key_table.add_row({groups.names[g], word.word, word.songs, word.expected, word.keyness});
  }
  if (members.size() < 2) return;
  const std::size_t shown = std::min(kGroupsShown, members.size());
  diversity.values.resize(shown);
  diversity.intervals.resize(shown);
  result.figures.push_back(
      {"diversity", "Lexical diversity by " + by,
       fmt::format(
           "The share of distinct words in each run of {}, with 95% intervals from resampling {}s. A group with "
           "too few gets none.",
           kDiversityWindow, units.name),
       dots(std::span(groups.names).first(shown), std::span(&diversity, 1), "Diversity", false)});
}

class Overview final : public Analysis {
 public:
  [[nodiscard]] const AnalysisInfo& info() const override { return overview_info(); }

  [[nodiscard]] Fields fields() override {
    Fields all;
    all.add("by", by_, "The column whose groups are compared, or decade.").placeholder("COLUMN");
    return all;
  }

  void check(const Corpus& corpus) const override {
    require_songs(corpus, 1, "an overview", "Import songs with lyrics, or loosen --where.");
    (void)group_songs(corpus, by_);
  }

  [[nodiscard]] Result run(const AnalysisInput& input) const override {
    const Corpus& corpus = input.corpus;
    const auto metrics = parallel_map(
        corpus.size(), [&](std::size_t i) { return measure_lyrics(corpus[i].lyrics, WordRule::unicode); }, 64);
    Result result;
    describe_songs(corpus, metrics, result);
    describe_languages(corpus, result);
    describe_decades(corpus, result);
    describe_groups(input, by_, metrics, result);
    result.methods.push_back(
        fmt::format("Site boilerplate and section headers were removed, and repeat marks written out. Rows were merged "
                    "when they shared the source's id "
                    "or, lacking one, artist, title and text. Songs that share about two fifths of their three-word "
                    "runs count as versions of one song. "
                    "Where the input gave no language, it was detected from script and letter frequencies. Lexical "
                    "diversity is the moving-average "
                    "type-token ratio over {} words.",
                    kDiversityWindow));
    return result;
  }

 private:
  std::string by_ = "genre";
};

}  // namespace

std::unique_ptr<Analysis> make_overview() { return std::make_unique<Overview>(); }

}  // namespace vl
