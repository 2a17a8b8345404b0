#include "lexicon/lexicon.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/strings.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace vl {
namespace {

using Fit = WordPattern::Fit;
constexpr std::size_t kRememberedTokens = 200000;
constexpr std::size_t kFewestSpeltOut = 4;

constexpr auto kEndsToken = [] {
  std::array<bool, 256> ends{};
  for (const unsigned char byte : std::string_view(" \t\n,;:?\"()[]{}/<>")) ends.at(byte) = true;
  return ends;
}();

struct Run {
  std::size_t begin = 0;
  std::size_t end = 0;
};

template <class Inside>
std::vector<Run> runs_of(std::string_view text, const Inside& inside) {
  std::vector<Run> runs;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    if (!inside(next_character(text, at))) continue;
    if (runs.empty() || runs.back().end != start) runs.push_back({start});
    runs.back().end = at;
  }
  return runs;
}

bool is_letter_or_mask(char32_t c) {
  return is_word_character(c) || std::u32string_view(U"*#@$%_∗＊").find(c) != std::u32string_view::npos;
}

/// Without the punctuation around it, or the asterisks that mark a stage direction.
Run core_of(std::string_view token) {
  const std::vector<Run> runs = runs_of(token, is_letter_or_mask);
  if (runs.empty()) return {};
  Run core{runs.front().begin, runs.back().end};
  const std::size_t first = token.find_first_not_of("*_", core.begin);
  const std::size_t last = token.find_last_not_of("*_", core.end - 1) + 1;
  if (first < core.end && first > core.begin && last < core.end) return {first, last};
  if (token.substr(core.end).starts_with("--"))
    core.end = std::min(token.size(), token.find_first_not_of('-', core.end));
  return core;
}

}  // namespace

std::string_view severity_name(Severity severity) {
  constexpr std::array kNames{"allowed", "mild", "moderate", "strong"};
  return kNames.at(static_cast<std::size_t>(severity));
}

double lexicon_score(std::span<const Match> matches) {
  constexpr std::array kChances{0.0, 0.02, 0.15, 0.85};
  std::set<const Term*> seen;
  double clean = 1;
  for (const Match& match : matches) {
    if (seen.insert(match.term).second) clean *= 1 - kChances.at(static_cast<std::size_t>(match.term->severity));
  }
  return 1 - clean;
}

Lexicon::Lexicon(std::vector<Term> terms) {
  std::set<std::string> later;
  std::ranges::reverse(terms);
  std::erase_if(terms, [&](const Term& term) { return !later.insert(term.language + " " + term.text).second; });
  terms_.assign(terms.rbegin(), terms.rend());
  WordIndex known;
  for (const Term& term : terms_) {
    std::vector<std::int32_t>& words = words_of_.emplace_back();
    for (const std::string_view word : split(term.text, ' ')) {
      if (words.emplace_back(known.add(word)) == std::ssize(patterns_)) patterns_.emplace_back(word);
    }
    begun_by_.resize(patterns_.size());
    begun_by_[words.front()].push_back(static_cast<std::int32_t>(words_of_.size() - 1));
  }
}

Lexicon::Part Lexicon::look_up(std::string_view word, std::size_t begin, std::size_t end) const {
  const Spelling spelling(word);
  Part part{.begin = begin,
            .end = end,
            .is_masked = word.find(word.find_first_not_of('*') == std::string_view::npos ? "***" : "**") !=
                         std::string_view::npos};
  for (std::int32_t pattern = 0; pattern < std::ssize(patterns_); ++pattern) {
    if (const Fit fit = patterns_[pattern].fit(spelling); fit != Fit::none) part.fits.emplace_back(pattern, fit);
  }
  return part;
}

std::vector<Lexicon::Part> Lexicon::parts_of(std::string_view token) const {
  const auto [begin, end] = core_of(token);
  const std::string_view core = token.substr(begin, end - begin);
  const std::vector<Run> runs = runs_of(core, is_word_character);
  std::string joined;
  for (const Run& run : runs) joined += core.substr(run.begin, run.end - run.begin);
  const auto is_telling = [&](const Part& part) {
    return part.is_masked || std::ranges::any_of(part.fits, [&](const auto& fit) {
             return std::ranges::any_of(begun_by_[fit.first], [&](std::int32_t term) {
               return words_of_[term].size() == 1 &&
                      (fit.second == Fit::sure || terms_[term].severity == Severity::strong);
             });
           });
  };
  if (joined.size() == core.size()) return core.empty() ? std::vector<Part>() : std::vector{look_up(core, begin, end)};
  const bool is_spelt_out = runs.size() >= 3 && count_characters(joined) == runs.size();
  if (is_spelt_out) {
    if (Part spelt = look_up(joined, begin, end); is_telling(spelt)) return {spelt};
  }
  // Hyphens, dots and apostrophes part words, unless the whole is a masked word.
  std::vector<Part> parts;
  for (const Run& run : runs_of(core, is_letter_or_mask)) {
    const std::string_view word = core.substr(run.begin, run.end - run.begin);
    Part part = look_up(word, begin + run.begin, begin + run.end);
    if (is_telling(part)) {
      parts.push_back(std::move(part));
      continue;
    }
    for (const Run& letters : runs_of(word, is_word_character))
      parts.push_back(look_up(word.substr(letters.begin, letters.end - letters.begin), part.begin + letters.begin,
                              part.begin + letters.end));
  }
  const auto is_no_mask = [](char32_t c) {
    return !is_letter_or_mask(c) && std::u32string_view(U"!-–—").find(c) == std::u32string_view::npos;
  };
  if (is_spelt_out || !runs_of(core, is_no_mask).empty() || std::ranges::any_of(parts, is_telling)) return parts;
  Part whole = look_up(core, begin, end);
  return is_telling(whole) ? std::vector{std::move(whole)} : parts;
}

void Lexicon::add_words(std::string_view token, Memory& memory, std::vector<Word>& words) const {
  const std::size_t id = memory.tokens_.add(token);
  if (id == memory.parts_.size()) memory.parts_.push_back(parts_of(token));
  const std::vector<Part>& parts = memory.parts_[id];
  for (std::size_t i = 0; i < parts.size(); ++i)
    words.push_back({token.substr(parts[i].begin, parts[i].end - parts[i].begin), id, i});
}

/// The longest term that starts the words, and its length. Then the user's wins, then an allowed one, or else the most
/// severe.
std::pair<const Term*, std::size_t> Lexicon::best_at(std::span<const Word> words, std::string_view language,
                                                     const Memory& memory) const {
  const auto part_of = [&](const Word& word) -> const Part& { return memory.parts_[word.token][word.part]; };
  const Part& first = part_of(words[0]);
  const Term* best = first.is_masked ? &masked_ : nullptr;
  std::tuple<std::size_t, bool, bool, Severity, bool> best_rank{first.is_masked ? 1 : 0, false, false, Severity::mild,
                                                                true};
  for (const auto& [pattern, fit] : first.fits) {
    for (const std::int32_t id : begun_by_[pattern]) {
      const Term& term = terms_[id];
      const std::vector<std::int32_t>& wanted = words_of_[id];
      const bool is_native = term.language.empty() || term.language == "en" || term.language == language;
      const bool is_allowed = term.severity == Severity::allowed;
      bool fits = fit == Fit::sure ? is_native || term.severity == Severity::strong || is_allowed
                                   : is_native && term.severity == Severity::strong;
      // A masked word could be many, and must not pass as the harmless one.
      if (words[0].text.find('*') != std::string_view::npos) fits = fits && is_native && (!is_allowed || term.is_own);
      for (std::size_t i = 1; i < wanted.size() && fits; ++i)
        fits = i < words.size() && std::ranges::count(part_of(words[i]).fits, std::pair(wanted[i], Fit::sure)) > 0;
      const std::tuple rank(wanted.size(), term.is_own, is_allowed, term.severity, fit == Fit::sure);
      if (!fits || rank <= best_rank) continue;
      best = &term;
      best_rank = rank;
    }
  }
  return {best, std::get<0>(best_rank)};
}

void Lexicon::find_in_line(std::span<const Word> words, std::string_view language, const Memory& memory,
                           std::vector<Match>& matches) const {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto [term, length] = best_at(words.subspan(i), language, memory);
    // Asterisks alone on a line are a rule, not a word.
    if (term == nullptr || (term == &masked_ && words.size() == 1 && words[0].text.starts_with('*'))) continue;
    const std::string_view last = words[i + length - 1].text;
    matches.push_back({term, {words[i].text.begin(), last.end()}});
    i += length - 1;
  }
}

std::vector<Match> Lexicon::find(std::string_view text, std::string_view language, Memory& memory) const {
  if (memory.parts_.size() > kRememberedTokens) memory = {};
  const auto ends_token = [&](std::size_t at) {
    return at >= text.size() || kEndsToken[static_cast<unsigned char>(text[at])];
  };
  std::vector<Match> matches;
  std::vector<Word> words;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const std::size_t start = at;
    while (!ends_token(at)) ++at;
    // Letters with spaces between make one token.
    std::size_t end = at;
    while (at == start + 1 && end + 1 < text.size() && text[end] == ' ' && !ends_token(end + 1) && ends_token(end + 2))
      end += 2;
    if (end - start + 1 >= 2 * kFewestSpeltOut) at = end;
    if (at > start) add_words(text.substr(start, at - start), memory, words);
    if (at < text.size() && text[at] != '\n') continue;
    find_in_line(words, language, memory, matches);
    words.clear();
  }
  return matches;
}

}  // namespace vl
