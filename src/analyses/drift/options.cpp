#include "analyses/drift/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyses/song_vectors.hpp"
#include "core/strings.hpp"
#include "net/http.hpp"

namespace vl::drift {

bool Options::asks_llm(std::string_view task) const {
  return !llm_url.empty() && std::ranges::count(comma_list(llm_for), task) > 0;
}

void describe(Fields& fields, Options& options) {
  fields.add("by", options.by, "The column whose values are compared, or decade. A trend needs numbers.")
      .placeholder("COLUMN");
  fields
      .add("min_songs", options.min_songs, "A year with fewer joins the next. Any other group with fewer is left out.")
      .at_least(1)
      .published("1");
  fields.add("most_songs", options.most_songs, "With more songs than this, it compares a random sample of each group.")
      .at_least(100);
  describe_song_vector(fields, options.song_vector, "opening");
  fields.add("repeats", options.repeats, "Keeps repeated stanzas and every version of a song.").published("true");
  fields
      .add("length_null", options.length_null,
           "Judges likeness against that of songs as long, and leaves pairs by one artist out of the trend.")
      .published("false");
  fields
      .add("models", options.models,
           "Several encoders, whose matrices are summed. ColBERT models are compared by MaxSim.")
      .placeholder("NAME|FOLDER,...");
  fields
      .add("embedding_url", options.embedding_url,
           "An OpenAI-compatible server to embed with. It is sent the lyrics, and any key in VERSELENS_EMBEDDING_KEY.")
      .placeholder("URL");
  fields.add("embedding_model", options.embedding_model, "That server's model.").placeholder("NAME");
  fields
      .add(
          "llm_url", options.llm_url,
          "An OpenAI-compatible server with a language model. It is sent the lyrics, and any key in VERSELENS_LLM_KEY.")
      .placeholder("URL");
  fields.add("llm_model", options.llm_model, "That server's model.").placeholder("NAME");
  fields.add("llm_for", options.llm_for, "What the language model is asked for.").placeholder("TASK,TASK");
}

void check_endpoints(const Options& options) {
  for (const auto& [kind, url, model] : {std::tuple{"embedding", options.embedding_url, options.embedding_model},
                                         {"llm", options.llm_url, options.llm_model}}) {
    if (url.empty() != model.empty())
      throw InputError(fmt::format("--{0}-url and --{0}-model go together", kind),
                       "Give both. No server or model is built in.");
    if (!url.empty()) (void)base_url(url, fmt::format("--{}-url", kind));
  }
  for (const std::string& task : comma_list(options.llm_for)) {
    if (std::ranges::count(Options().llm_for, task) == 0)
      throw InputError(fmt::format("--llm-for cannot be \"{}\"", task), "Give any of portions, themes and lemmas.");
  }
}

const AnalysisInfo& info() {
  using enum Type;
  static const AnalysisInfo declared{
      .name = "drift",
      .title = "Drift",
      .help = "Measures whether songs grow more alike over the years.",
      .tables = {
          {"drift.trend",
           "How the likeness of songs within a group changes.",
           {{"measure", text, "full, portion, topic, word or combined."},
            {"verdict", text, "more alike, less alike or no trend. Empty where there is no test."},
            {"slope", real,
             "For each year, or unit of --by, beyond any null. In the measure's units; for combined, in deviations of "
             "pairs."},
            {"ci_low", real, "Of its 95% interval, resampling artists."},
            {"ci_high", real, ""},
            {"p_value", real, "From permuting songs among the groups."},
            {"p_adjusted", real, "Benjamini-Hochberg, over this table."},
            {"raw_slope", real, "Without the null."},
            {"songs", integer, "How many it was tested on."},
            {"note", text, ""}}},
          {"drift.passages",
           "The most alike passages of songs by different artists.",
           {{"passage_a", text, ""},
            {"passage_b", text, ""},
            {"song_a", text, ""},
            {"song_b", text, ""},
            {"similarity", real, "By the first model."},
            {"id_a", text, ""},
            {"id_b", text, ""}},
           true,
           true},
          {.name = "drift.groups",
           .help = "Each group's likeness, within itself and to the others.",
           .schema = {{"group", text, ""},
                      {"measure", text, ""},
                      {"songs", integer, ""},
                      {"mean_words", real, ""},
                      {"within", real,
                       "The mean over models and variants or, for combined, Z. Empty for a single song."},
                      {"expected", real, "Of songs as long, from any group."},
                      {"across", real, "The mean with the other groups."}},
           .leads_to = "drift.songs",
           .keys = {"group"}},
          {"drift.correlations",
           "How the measures' matrices agree, beyond any null.",
           {{"a", text, ""},
            {"b", text, ""},
            {"correlation", real, "Pearson's."},
            {"p_value", real, "Mantel's test."},
            {"p_adjusted", real, "Benjamini-Hochberg, over this table."}}},
          {"drift.songs",
           "The songs that were compared, and any that the language model would not read.",
           {{"id", text, ""},
            {"title", text, ""},
            {"artist", text, ""},
            {"group", text, ""},
            {"words", integer, ""},
            {"portions", integer, ""},
            {"refusal", text, "Why it was left out."}}},
          {"drift.matrix",
           "Every two groups' similarity.",
           {{"measure", text, "full, portion, topic, word or combined."},
            {"model", text, ""},
            {"variant", text,
             "For word: written, written_distinct, lemmas or lemmas_distinct. With no model or variant, the row is the "
             "sum of their scaled values."},
            {"statistic", text,
             "mean, median, share (above the 0.75 quantile of all pairs), or excess (the mean less the null, in raw "
             "units)."},
            {"a", text, ""},
            {"b", text, ""},
            {"value", real, "Empty for a single song's own group."},
            {"scaled", real, "From 0 at the matrix's least to 1 at its greatest. For combined means, it is Z."},
            {"error", real, "The mean's standard error, if the songs were sampled."}},
           false},
          {"drift.texts",
           "What was embedded for each song besides its lyrics.",
           {{"id", text, ""}, {"kind", text, "portion or themes."}, {"text", text, ""}},
           false,
           true},
      }};
  return declared;
}

}  // namespace vl::drift
