#include "text/keyness.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/groups.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "text/stop_words.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

constexpr int kFewestAuthors = 3;

struct Usage {
  int songs = 0;
  int authors = 0;
  int last_author = -1;
  int by_last_author = 0;
  int by_busiest_author = 0;

  /// Songs must arrive author by author.
  void add(int author) {
    if (author != last_author) {
      ++authors;
      by_last_author = 0;
    }
    ++songs;
    last_author = author;
    by_busiest_author = std::max(by_busiest_author, ++by_last_author);
  }
  [[nodiscard]] bool is_shared() const { return authors >= kFewestAuthors && 2 * by_busiest_author <= songs; }
};

bool is_filler(std::string_view word) {
  return word.size() == 1 || word.find('\'') != std::string_view::npos ||
         word.find_first_not_of("0123456789") == std::string_view::npos || is_vocable(word);
}

/// Four letters or two syllables in common, or all of a short word and its plural or particle.
bool share_stem(std::string_view a, std::string_view b) {
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  if (is_ascii(a.substr(0, shared))) return shared >= 4 || (shared == 3 && a.size() + b.size() <= 7);
  return shared >= 6 || shared == std::min(a.size(), b.size());
}

}  // namespace

WordCorpus label_words(std::span<const std::string_view> texts, std::span<const std::string_view> languages) {
  WordCorpus corpus = index_words(texts.size(), [&](std::size_t i, const EmitWord& emit) {
    const bool elides = languages[i] == "it" || languages[i] == "fr";
    for (const std::string_view word : Words(texts[i])) {
      // Drops the article of l'amore, and the ending of mother's.
      emit(elides ? word.substr(word.rfind('\'') + 1) : word.substr(0, word.size() - (word.ends_with("'s") ? 2 : 0)));
    }
  });
  const auto stops = parallel_map(
      corpus.words.size(),
      [&](std::size_t id) { return is_filler(corpus.words[id]) ? ~LanguageSet{0} : stop_languages(corpus.words[id]); },
      4096);
  // Songs in any language borrow English, and words in a script of their own cannot be mistaken.
  const LanguageSet everywhere = language_set("en") | language_set("ko") | language_set("ja") | language_set("zh");
  parallel_runs(texts.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const LanguageSet spoken = language_set(languages[i]) | everywhere;
      auto& ids = corpus.texts[i];
      std::erase_if(ids, [&](std::int32_t id) { return (stops[id] & spoken) != 0; });
      std::ranges::sort(ids);
      ids.erase(std::ranges::unique(ids).begin(), ids.end());
      ids.shrink_to_fit();
    }
  });
  return corpus;
}

std::vector<std::vector<KeyWord>> key_words(const WordCorpus& corpus, std::span<const std::int32_t> group,
                                            std::span<const std::int32_t> author, std::size_t count) {
  std::vector<double> songs_with(corpus.words.size());
  for (const auto& text : corpus.texts) {
    for (const std::int32_t id : text) ++songs_with[id];
  }
  auto members = members_of(group);
  PerThread<std::vector<Usage>> scratch;
  return parallel_map(members.size(), [&](std::size_t g) {
    std::vector<Usage>& usage = scratch.local();
    usage.resize(corpus.words.size());
    std::vector<std::int32_t> used;
    std::ranges::stable_sort(members[g], {}, [&](std::int32_t song) { return author[song]; });
    for (const std::int32_t song : members[g]) {
      for (const std::int32_t id : corpus.texts[song]) {
        if (usage[id].songs == 0) used.push_back(id);
        usage[id].add(author[song]);
      }
    }
    const double share = static_cast<double>(members[g].size()) / static_cast<double>(corpus.texts.size());
    std::vector<KeyWord> words;
    for (const std::int32_t id : used) {
      const Usage use = std::exchange(usage[id], {});
      const double seen = use.songs;
      const double expected = share * songs_with[id];
      if (seen <= expected * 1.001 || (use.songs < 2 && members[g].size() > 1)) continue;
      words.push_back({.word = std::string(corpus.words[id]),
                       .keyness = seen * std::log(seen / expected) - seen + expected,
                       .songs = static_cast<std::size_t>(use.songs),
                       .expected = expected,
                       .is_shared = use.is_shared()});
    }
    const auto last = words.begin() + static_cast<std::ptrdiff_t>(std::min(count, words.size()));
    std::ranges::partial_sort(words, last, [](const KeyWord& a, const KeyWord& b) {
      return std::tie(b.is_shared, b.keyness, a.word) < std::tie(a.is_shared, a.keyness, b.word);
    });
    words.erase(last, words.end());
    return words;
  });
}

std::string label_of(std::span<const KeyWord> words) {
  std::vector<KeyWord> chosen;
  for (const KeyWord& word : words) {
    if (std::ranges::none_of(chosen, [&](const KeyWord& other) { return share_stem(word.word, other.word); }))
      chosen.push_back(word);
  }
  return word_list(chosen, 3);
}

std::string word_list(std::span<const KeyWord> words, std::size_t count) {
  std::vector<std::string> first;
  for (const KeyWord& word : words.first(std::min(count, words.size()))) first.push_back(word.word);
  return join(first, ", ");
}

}  // namespace vl
