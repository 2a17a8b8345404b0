#include "analyses/topics/options.hpp"

namespace vl::topics {

void describe(Fields& fields, FitOptions& options) {
  describe(fields, options.vectors, "opening");
  fields
      .add("vectors", options.own_vectors,
           "Your own vectors in place of the encoder's: a row for each row of the songs table, or for each with the "
           "status ok.")
      .placeholder("FILE.npy");
  fields
      .add("method", options.method,
           "graph finds communities of the neighbour graph. density is UMAP and HDBSCAN, as in BERTopic.")
      .one_of({"graph", "density"})
      .published("density");
  fields.add("neighbors", options.neighbors, "Neighbours per song. More gives broader topics.")
      .at_least(2)
      .at_most(500);
  describe_exact_neighbors(fields, options.exact_neighbors);
  fields
      .add("min_size", options.min_size,
           "The fewest songs in a topic. 0 is 10 or, with graph, a share of the songs from 10% in a small corpus to "
           "0.2% in a large one.")
      .at_least(0)
      .published("10");
  fields
      .add("resolution", options.resolution, "With graph, higher gives more topics. 0 suits it to the number of songs.")
      .at_least(0)
      .at_most(1000);
  fields
      .add("per_genre", options.per_genre,
           "Fits on at most this many songs of each genre, and assigns the rest. 0 fits on all.")
      .at_least(0)
      .published("20000");
}

void describe(Fields& fields, Options& options) {
  describe(fields, options.fit);
  fields.add("refit", options.refit,
             "Finds topics anew. Otherwise new songs join the saved topics, which keep their numbers and names.");
  fields.add("merge", options.merge, "Merges these topics into the lowest numbered. Repeatable.").placeholder("N,N");
  fields.add("reduce", options.reduce, "Merges the most alike topics until this many are left.").at_least(0);
  fields.add("rename", options.rename, "Gives a topic a label of your own. Repeatable.").placeholder("N=LABEL");
  fields.add("words", options.words, "How topics' words are ranked. c-tf-idf is BERTopic's, with bigrams.")
      .one_of({"keyness", "c-tf-idf"})
      .published("c-tf-idf");
  fields.add("period", options.period, "Years in each period of the trends.").at_least(1).at_most(100);
  fields
      .add("stanzas", options.stanzas,
           "How stanzas get topics: by embedding each, or by their words. auto embeds for up to 2,000 songs.")
      .one_of({"auto", "embed", "words"});
}

const AnalysisInfo& info() {
  using enum Type;
  static const AnalysisInfo declared{
      .name = "topics",
      .title = "Topics",
      .help = "Finds what the songs are about, by genre and over time.",
      .tables = {
          {"topics.topics",
           "The topics.",
           {{"topic", integer, "-1 holds the outliers."},
            {"label", text, "Your name for it, or else its three best words."},
            {"size", integer, ""},
            {"share", real, ""},
            {"words", text, "Its ten best words."},
            {"representative_songs", text, "Nearest its centre, by different artists."},
            {"coherence", real, "The mean NPMI of its words over songs, from -1 to 1."},
            {"renamed", flag, ""}},
           true,
           false,
           "topics.songs",
           {"topic"}},
          {"topics.trends",
           "Whether each of the 50 largest topics has earlier or later songs than the rest of its genres.",
           {{"topic", integer, ""},
            {"label", text, ""},
            {"mean_year", real, ""},
            {"effect_size", real, "Its songs' years less the others', within genre, in standard deviations."},
            {"ci_low", real, "Of its 95% interval."},
            {"ci_high", real, ""},
            {"p_value", real, ""},
            {"p_adjusted", real, "Benjamini-Hochberg, over this table."}}},
          {"topics.genres",
           "Topics by genre.",
           {{"topic", integer, ""},
            {"genre", text, ""},
            {"songs", integer, ""},
            {"share_of_topic", real, ""},
            {"share_of_genre", real, ""},
            {"top", flag, "It is the genre's largest topic."}}},
          {"topics.over_time",
           "Each topic's share of each period, overall and within the 20 largest genres.",
           {{"topic", integer, ""},
            {"genre", text, "Empty for all songs."},
            {"period", integer, "Its first year."},
            {"songs", integer, ""},
            {"share", real, ""},
            {"ci_low", real, "Of Wilson's 95% interval, widened for songs that share an artist."},
            {"ci_high", real, ""}}},
          {"topics.songs",
           "Each song's topic and place on the map.",
           {{"id", text, ""},
            {"title", text, ""},
            {"artist", text, ""},
            {"topic", integer, "-1 for an outlier."},
            {"nearest_topic", integer, "The one whose centre is nearest."},
            {"confidence", real, "The share of its neighbours in its topic or, for an outlier, in the nearest."},
            {"topics", text, "Those of its stanzas, commonest first, joined by semicolons."},
            {"x", real, ""},
            {"y", real, ""}}},
          {"topics.words",
           "Each topic's ten best words.",
           {{"topic", integer, ""},
            {"rank", integer, "From 1."},
            {"word", text, ""},
            {"score", real, "Keyness, or c-TF-IDF."}}},
          {"topics.hierarchy",
           "The order in which topics would merge, by Ward's method on their centres.",
           {{"step", integer, "From 1."},
            {"topic", integer, "The lower number, which the merged topic keeps."},
            {"absorbs", integer, ""},
            {"distance", real, ""},
            {"size", integer, "After the merge."},
            {"label", text, "Of the first topic."},
            {"absorbed_label", text, ""}}},
          {"topics.quality",
           "Measures of the whole model.",
           {{"metric", text, "topics, outliers, largest, coherence, diversity, agreement or neighbor_recall."},
            {"value", real, ""}}},
          {"topics.stanzas",
           "Each stanza's topic.",
           {{"id", text, ""},
            {"stanza", integer, "From 1."},
            {"topic", integer, "Empty when it has no telling words."}},
           false},
      }};
  return declared;
}

}  // namespace vl::topics
