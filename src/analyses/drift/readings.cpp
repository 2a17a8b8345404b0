#include "analyses/drift/readings.hpp"

#include <algorithm>
#include <cmath>

#include "analyses/song_vectors.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "study/derived_tables.hpp"
#include "text/lyrics.hpp"
#include "text/stop_words.hpp"
#include "text/word_corpus.hpp"

namespace vl::drift {
namespace {

constexpr std::size_t kRunWords = 48;
constexpr std::size_t kThemes = 5;

std::size_t count_words(std::string_view text) {
  thread_local Words words;
  words.assign(text);
  return words.size();
}

void read_words(Reading& reading, std::string_view conllu) {
  WordIndex phrases;
  for (const std::vector<Token>& line : tag_song(reading.song->lyrics, reading.song->language, conllu)) {
    const Token* modifier = nullptr;
    for (const Token& token : line) {
      const bool is_telling = token.is_content() && !token.is_stop && token.lemma.size() > 1 && !is_vocable(token.word);
      if (token.is_content()) {
        reading.written.append(token.word).push_back('\n');
        reading.lemmas.append(token.lemma).push_back('\n');
      }
      const bool is_nominal = is_telling && token.word_class != WordClass::verb;
      if (is_telling) phrases.add(token.lemma);
      if (is_nominal && modifier != nullptr && modifier->lemma != token.lemma)
        phrases.add(modifier->word + " " + token.word);
      modifier = is_nominal ? &token : nullptr;
    }
  }
  for (std::size_t i = 0; i < phrases.size(); ++i) reading.phrases.append(phrases[i]).push_back('\n');
}

/// The best, with no word twice.
std::string theme_list(std::vector<std::pair<float, std::string_view>> ranked) {
  std::ranges::sort(ranked, std::greater());
  std::vector<std::string> themes;
  WordIndex used;
  for (const auto& [score, phrase] : ranked) {
    const auto words = split(phrase, ' ');
    if (std::ranges::any_of(words, [&](std::string_view word) { return used.find(word) != WordIndex::kAbsent; }))
      continue;
    for (const std::string_view word : words) used.add(word);
    themes.emplace_back(phrase);
    if (themes.size() == kThemes) break;
  }
  return join(themes, ", ");
}

}  // namespace

std::vector<std::string> portions_of(std::string_view lyrics, bool with_repeats) {
  const std::vector<std::string_view> stanzas = stanzas_of(lyrics);
  std::vector<std::string> portions;
  for (auto stanza = stanzas.begin(); stanza != stanzas.end(); ++stanza) {
    if (!with_repeats && std::find(stanzas.begin(), stanza, *stanza) != stanza) continue;
    const std::size_t longest = stanzas.size() == 1 ? kRunWords : 2 * kRunWords;
    if (stanza->size() < longest || count_words(*stanza) <= longest) {
      portions.emplace_back(*stanza);
    } else {
      std::ranges::move(chunks_of(*stanza, kRunWords, count_words), std::back_inserter(portions));
    }
  }
  return portions;
}

std::vector<Reading> read_songs(const Corpus& corpus, const Groups& groups, const Options& options) {
  const Labels unit = resampling_units(corpus).label;
  std::vector<Reading> readings;
  for (std::int32_t g = 0; g < std::ssize(groups.all); ++g) {
    for (const std::int32_t song : groups.all[g].songs)
      readings.push_back({.song = &corpus[song], .group = g, .unit = unit[song]});
  }
  const Column& conllu = corpus.column("conllu");
  parallel_runs(readings.size(), 16, [&](std::size_t begin, std::size_t end) {
    for (Reading& reading : std::span(readings).subspan(begin, end - begin)) {
      const std::string_view lyrics = reading.song->lyrics;
      reading.portions = portions_of(lyrics, options.repeats);
      reading.words = count_words(lyrics);
      for (const std::string_view line : distinct_lines(lyrics)) reading.words_in_distinct_lines += count_words(line);
      read_words(reading, corpus.cell(conllu, reading.song - corpus.songs().data()).text());
    }
  });
  return readings;
}

void choose_themes(std::span<Reading> readings, const Matrix& song_vectors, VectorCache* cache) {
  const WordCorpus phrases = index_words(readings.size(), [&](std::size_t i, const EmitWord& emit) {
    for (const std::string_view phrase : lines_of(readings[i].phrases)) emit(phrase);
  });
  std::vector<std::size_t> songs_with(phrases.words.size());
  for (const auto& text : phrases.texts) {
    for (const std::int32_t phrase : text) ++songs_with[phrase];
  }
  // A pair of words must recur to be a phrase. Leaving out the others also spares most of the embedding.
  const auto counts = [&](std::size_t id) {
    return songs_with[id] >= 3 || phrases.words[id].find(' ') == std::string_view::npos;
  };
  std::vector<std::string_view> texts;
  std::vector<std::size_t> place(songs_with.size());
  for (std::size_t id = 0; id < place.size(); ++id) {
    place[id] = texts.size();
    if (counts(id)) texts.push_back(phrases.words[id]);
  }
  const std::vector<const float*> vectors = cache != nullptr ? cache->vectors(texts) : std::vector<const float*>();
  parallel_runs(readings.size(), 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const std::vector<std::string_view> lemmas =
          cache == nullptr ? lines_of(readings[i].lemmas) : std::vector<std::string_view>();
      const auto score = [&](std::int32_t id) {
        if (cache == nullptr)
          return static_cast<float>(std::ranges::count(lemmas, phrases.words[id])) *
                 std::log(static_cast<float>(readings.size()) / static_cast<float>(songs_with[id]));
        const std::span vector(vectors[place[id]], song_vectors.columns());
        return dot(vector, song_vectors.row(i)) / std::sqrt(dot(vector, vector) + 1e-30F);
      };
      std::vector<std::pair<float, std::string_view>> ranked;
      for (const std::int32_t id : phrases.texts[i]) {
        if (counts(id)) ranked.emplace_back(score(id), phrases.words[id]);
      }
      readings[i].themes = ranked.empty() ? readings[i].portions.front() : theme_list(std::move(ranked));
      readings[i].phrases = {};
    }
  });
}

}  // namespace vl::drift
