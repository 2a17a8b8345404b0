#include "text/class_tfidf.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/groups.hpp"
#include "core/parallel.hpp"
#include "text/stop_words.hpp"

namespace vl {
namespace {

constexpr std::int32_t kNone = -1;

/// One use of a word: the word after it in its class, and that class.
struct Use {
  std::int32_t next = kNone;
  std::int32_t owner = 0;
};

struct Term {
  double score = 0;
  std::int32_t first = 0;
  std::int32_t second = kNone;
};

/// Every use, listed under its word, so that a word's pairs can be counted without a table of all pairs.
struct Uses {
  std::vector<std::size_t> starts;
  std::vector<Use> uses;
  /// Per class, its words and pairs.
  std::vector<double> totals;
};

Uses list_uses(const WordCorpus& corpus, std::span<const std::int32_t> owner) {
  Uses listed{.starts = std::vector<std::size_t>(corpus.words.size() + 2),
              .totals = std::vector<double>(count_groups(owner))};
  for (const auto& text : corpus.texts) {
    for (const std::int32_t word : text) ++listed.starts[word + 2];
  }
  std::partial_sum(listed.starts.begin(), listed.starts.end(), listed.starts.begin());
  listed.uses.resize(listed.starts.back());
  std::vector<Use*> previous(listed.totals.size());
  for (std::size_t i = 0; i < owner.size(); ++i) {
    Use*& last = previous[owner[i]];
    for (const std::int32_t word : corpus.texts[i]) {
      listed.totals[owner[i]] += last == nullptr ? 1 : 2;
      if (last != nullptr) last->next = word;
      last = &(listed.uses[listed.starts[word + 1]++] = {.owner = owner[i]});
    }
  }
  return listed;
}

/// Keeps each class's best terms.
class Ranking {
 public:
  Ranking(const WordIndex& words, const Uses& uses, std::size_t count)
      : words_(&words), totals_(uses.totals), count_(count), best_(totals_.size()), tally_(totals_.size()) {
    mean_total_ =
        std::floor(std::accumulate(totals_.begin(), totals_.end(), 0.0) / static_cast<double>(totals_.size()));
  }

  /// `uses` are all those of one term.
  void score(std::span<const Use> uses, std::int32_t first, std::int32_t second) {
    const double rarity = std::log(1 + mean_total_ / static_cast<double>(uses.size()));
    for (const Use use : uses) ++tally_[use.owner];
    for (const Use use : uses) {
      if (tally_[use.owner] > 0)
        add(use.owner, {std::exchange(tally_[use.owner], 0) / totals_[use.owner] * rarity, first, second});
    }
  }

  void add(std::size_t owner, const Term& term) {
    std::vector<Term>& best = best_[owner];
    if (best.size() == count_ && term.score < best.back().score) return;
    best.insert(std::ranges::upper_bound(best, term,
                                         [&](const Term& a, const Term& b) {
                                           return a.score == b.score ? text(a) < text(b) : a.score > b.score;
                                         }),
                term);
    if (best.size() > count_) best.pop_back();
  }

  [[nodiscard]] const std::vector<std::vector<Term>>& best() const { return best_; }
  [[nodiscard]] std::string text(const Term& term) const {
    return std::string((*words_)[term.first]) + (term.second == kNone ? "" : " " + std::string((*words_)[term.second]));
  }

 private:
  const WordIndex* words_;
  std::vector<double> totals_;
  double mean_total_ = 0;
  std::size_t count_;
  std::vector<std::vector<Term>> best_;
  std::vector<double> tally_;
};

}  // namespace

std::vector<std::vector<KeyWord>> class_tfidf(std::span<const std::string_view> texts,
                                              std::span<const std::int32_t> group, std::size_t count) {
  WordCorpus corpus = index_words(texts.size(), [&](std::size_t i, const EmitWord& emit) {
    for (const std::string_view word : Words(texts[i], WordRule::scikit_learn)) emit(word);
  });
  std::vector<bool> is_stop;
  for (std::size_t id = 0; id < corpus.words.size(); ++id)
    is_stop.push_back((stop_languages(corpus.words[id]) & language_set("scikit-learn")) != 0);
  for (auto& text : corpus.texts) std::erase_if(text, [&](std::int32_t id) { return is_stop[id]; });
  Labels owner(group.begin(), group.end());
  std::ranges::replace(owner, -1, static_cast<std::int32_t>(count_groups(group)));
  Uses listed = list_uses(corpus, owner);

  // Common words come first, so each part takes every kParts-th.
  constexpr std::size_t kParts = 16;
  std::vector<Ranking> parts(kParts, Ranking(corpus.words, listed, count));
  parallel_for(kParts, [&](std::size_t part) {
    for (std::size_t id = part; id < corpus.words.size(); id += kParts) {
      const auto word = static_cast<std::int32_t>(id);
      std::span uses(listed.uses.data() + listed.starts[id], listed.uses.data() + listed.starts[id + 1]);
      parts[part].score(uses, word, kNone);
      std::ranges::sort(uses, {}, &Use::next);
      while (!uses.empty()) {
        const std::size_t same =
            std::ranges::find_if(uses, [&](const Use& use) { return use.next != uses[0].next; }) - uses.begin();
        if (uses[0].next != kNone) parts[part].score(uses.first(same), word, uses[0].next);
        uses = uses.subspan(same);
      }
    }
  });
  std::vector<std::vector<KeyWord>> terms(listed.totals.size());
  for (std::size_t c = 0; c < terms.size(); ++c) {
    for (const Ranking& part : std::span(parts).subspan(1)) {
      for (const Term& term : part.best()[c]) parts[0].add(c, term);
    }
    for (const Term& term : parts[0].best()[c])
      terms[c].push_back({.word = parts[0].text(term), .keyness = term.score});
  }
  return terms;
}

}  // namespace vl
