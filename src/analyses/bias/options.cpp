#include "analyses/bias/options.hpp"

namespace vl::bias {

void describe(Fields& fields, Options& options) {
  fields
      .add("by", options.by,
           "What gets a model each: all, any column, decade, topic or top_topic, or two joined as in genre+decade. "
           "Without it: all, genre and, if the study has topics, top_topic and top_topic+genre.")
      .placeholder("COLUMN,COLUMN");
  fields.add("sets", options.sets, "Your own [attributes] or [targets], in place of the paper's English ones.")
      .placeholder("FILE.toml");
  fields
      .add("contrast", options.contrast, "Adds the two-target WEAT of these sets, as in strength:weakness. Repeatable.")
      .placeholder("SET:SET");
  fields
      .add("pretrained", options.pretrained, "Scores these vectors, in word2vec's or GloVe's format, and trains none.")
      .placeholder("FILE");
  describe(fields, options.training);
  fields
      .add("runs", options.runs, "Further models for each group, whose spread gives the interval. Under 2 gives none.")
      .at_least(0)
      .at_most(1000)
      .published("0");
  fields
      .add("resample", options.resample,
           "Trains those on resampled artists. Otherwise only the seed differs, and scores are means over all runs.")
      .published("false");
  fields
      .add("repeats", options.repeats,
           "Keeps repeated lines and every version of a song, and leaves contractions whole.")
      .published("true");
  fields.add("shared_words", options.shared_words, "Scores the groups of one --by on the words that they all have.")
      .published("false");
  fields.add("min_words", options.min_words, "A group with fewer words gets no score.").at_least(100);
}

const AnalysisInfo& info() {
  using enum Type;
  static const AnalysisInfo declared{
      .name = "bias",
      .title = "Gender bias",
      .help = "Measures which words lean male or female, in word vectors trained on the songs.",
      .tables = {
          {.name = "bias.scores",
           .help = "Each target set's association in each group. Positive leans to the first attribute set, male.",
           .schema = {{"group", text, ""},
                      {"target", text, ""},
                      {"verdict", text, "holds, tentative or noise. Empty without a score."},
                      {"effect_size", real, "The mean association over its sample deviation."},
                      {"ci_low", real, "Of its 95% interval, from the spread of the further runs."},
                      {"ci_high", real, ""},
                      {"score", real, "The sum of the words' associations."},
                      {"p_value", real, "From permuting the attribute words or, with two targets, the target words."},
                      {"p_adjusted", real, "Benjamini-Hochberg, over this table."},
                      {"p_frequency", real, "Against random words about as common as the target's."},
                      {"words_found", integer, "Of the target's."},
                      {"without_one_low", real,
                       "The least effect size with any one target or attribute word left out."},
                      {"without_one_high", real, ""},
                      {"note", text, "Why there is no score, or why it is only tentative."},
                      {"missing", text, "The target's words that were not used."},
                      {"by", text, "The grouping."}},
           .leads_to = "bias.words",
           .keys = {"group", "target"}},
          {.name = "bias.words",
           .help = "The words behind each score.",
           .schema = {{"group", text, ""},
                      {"target", text, ""},
                      {"word", text, ""},
                      {"count", integer, "In the group's training text."},
                      {"association", real, "Its mean cosine to the first attribute set, less that to the second."},
                      {"effect_without", real, "The effect size with it left out."}},
           .leads_to = "bias.lines",
           .keys = {"group", "word"}},
          {.name = "bias.lines",
           .help =
               "Up to four lines for each of those words, first those with an attribute word, by different artists.",
           .schema = {{"group", text, ""},
                      {"word", text, ""},
                      {"line", text, ""},
                      {"beside", text, "The attribute set that the line has a word of."},
                      {"title", text, ""},
                      {"artist", text, ""},
                      {"id", text, ""}},
           .quotes_lyrics = true},
          {.name = "bias.groups",
           .help = "The groups and their models.",
           .schema = {{"group", text, ""},
                      {"by", text, ""},
                      {"songs", integer, ""},
                      {"words", integer, "In its training text."},
                      {"vocabulary", integer, "Words with a vector."},
                      {"epochs", integer, ""},
                      {"attributes_missing", text, "The attribute words that were not used."},
                      {"file", text, "Its vectors in the result's folder, in word2vec's binary format."},
                      {"note", text, "Why it has no model."}},
           .leads_to = "bias.scores",
           .keys = {"group"}},
      }};
  return declared;
}

}  // namespace vl::bias
