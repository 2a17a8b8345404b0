#include "text/lemmas.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/strings.hpp"
#include "text/embedded.hpp"
#include "text/stop_words.hpp"
#include "text/words.hpp"

namespace vl {
namespace {

using enum WordClass;

/// What a form can be.
struct Entry {
  std::array<std::string_view, 3> lemmas;
  WordClass likeliest = other;

  [[nodiscard]] std::string_view lemma(WordClass word_class) const {
    return word_class < other ? lemmas.at(static_cast<std::size_t>(word_class)) : "";
  }
  [[nodiscard]] bool can_be(WordClass word_class) const { return !lemma(word_class).empty(); }
};

std::optional<Entry> read_entry(std::string_view table, std::string_view form) {
  const auto line = look_up(table, form);
  if (!line) return std::nullopt;
  const auto cells = split(*line, '\t');
  return Entry{.lemmas = {cells[0], cells[1], cells[2]},
               .likeliest = static_cast<WordClass>(std::string_view("nvao").find(cells[3]))};
}

/// Most words are common ones, so each thread remembers its latest answers.
std::optional<Entry> find_entry(std::string_view table, std::string_view form) {
  struct Answer {
    std::string_view table;
    std::string form;
    std::optional<Entry> entry;
  };
  constexpr std::size_t kRemembered = 8192;
  thread_local std::vector<Answer> answers(kRemembered);
  Answer& answer = answers[std::hash<std::string_view>()(form) % kRemembered];
  if (answer.table.data() != table.data() || answer.form != form)
    answer = {table, std::string(form), read_entry(table, form)};
  return answer.entry;
}

/// `list` has a space before and after each word.
bool is_in(std::string_view list, std::string_view word) {
  for (std::size_t at = 0; !word.empty() && (at = list.find(word, at + 1)) != std::string_view::npos;) {
    if (list[at - 1] == ' ' && list.substr(at + word.size()).starts_with(' ')) return true;
  }
  return false;
}

struct Grammar {
  const std::string_view* table;
  std::string_view before_noun;
  std::string_view before_verb;
  /// Stop words that are nonetheless forms of full verbs or adjectives.
  std::string_view content_stops;
  std::optional<Entry> (*respell)(std::string_view table, std::string_view form);
};

/// Dropped g's, possessives, and plurals of words that the table lacks.
std::optional<Entry> respell_english(std::string_view table, std::string_view form) {
  if (form.ends_with("in")) return find_entry(table, std::string(form) + "g");
  if (form.ends_with("'s")) return find_entry(table, form.substr(0, form.size() - 2));
  const bool is_plural = form.size() > 4 && form.ends_with('s') && !is_in(" ss us is ", form.substr(form.size() - 2));
  return is_plural ? std::optional(Entry{.lemmas = {form.substr(0, form.size() - 1)}, .likeliest = noun})
                   : std::nullopt;
}

/// Attached pronouns (amarti, dimmelo) and dropped final vowels (cuor, cantar).
std::optional<Entry> respell_italian(std::string_view table, std::string_view form) {
  const auto with_ending = [&](std::string_view stem) -> std::optional<Entry> {
    for (const char* ending : {"", "e", "o", "re"}) {
      if (auto entry = find_entry(table, std::string(stem) + ending)) return entry;
    }
    return std::nullopt;
  };
  std::string_view stem = form;
  for (int pronouns = 0; pronouns < 2 && stem.size() > 4; ++pronouns) {
    if (!is_in(" mi ti si ci vi lo la li le ne me te se ce ve ", stem.substr(stem.size() - 2))) break;
    stem.remove_suffix(stem.ends_with("gli") ? 3 : 2);
    const bool takes_pronouns =
        stem.ends_with('r') || stem.ends_with("ndo") || stem.ends_with('a') || stem.ends_with('i');
    if (const auto entry = with_ending(stem); takes_pronouns && entry && entry->can_be(verb)) {
      return Entry{.lemmas = {"", entry->lemma(verb), ""}, .likeliest = verb};
    }
  }
  return form.size() > 2 && is_in(" l m n r ", form.substr(form.size() - 1)) ? with_ending(form) : std::nullopt;
}

const Grammar* grammar_of(std::string_view language) {
  static const Grammar english{
      .table = &embedded::english_lemmas,
      .before_noun = " a an the my your his our their its this these those every no some any of very so too more most ",
      .before_verb =
          " i you he she we they who to will would can could should might must don't didn't can't won't "
          "i'll you'll we'll gonna wanna gotta have has had i've you've we've is are was were am be been "
          "i'm you're we're they're he's she's ",
      .content_stops =
          " get gets getting gettin got go goes going goin let done doing had has have having few many "
          "other own same next ",
      .respell = respell_english};
  static const Grammar italian{
      .table = &embedded::italian_lemmas,
      .before_noun =
          " il lo la i gli le l un uno una del dello della dei degli delle dell al allo alla ai agli alle all "
          "dal dalla dai dalle dall nel nello nella nei negli nelle nell sul sulla sui sulle sull di in "
          "mio mia tuo tua suo sua questo questa quel quella ogni molto più ",
      .before_verb =
          " io tu lui lei noi voi non mi ti si ci vi ne che chi se ho hai ha abbiamo avete hanno aveva "
          "avevo avevano è sono stato stata stati state viene essere aver ",
      .content_stops = " fa sta stai sto ",
      .respell = respell_italian};
  if (language == "en") return &english;
  return language == "it" ? &italian : nullptr;
}

WordClass choose_class(const Entry& entry, std::string_view previous, const Grammar& grammar) {
  if (entry.likeliest == other) return other;
  if (is_in(grammar.before_noun, previous) && entry.likeliest == verb) {
    if (entry.can_be(noun)) return noun;
    if (entry.can_be(adjective)) return adjective;
  }
  const bool plain_adjective = entry.likeliest == adjective && entry.lemma(adjective) == entry.lemma(verb);
  return is_in(grammar.before_verb, previous) && entry.can_be(verb) && !plain_adjective ? verb : entry.likeliest;
}

void classify(Token& token, std::string_view previous, const Grammar& grammar) {
  token.word_class = other;
  auto entry = find_entry(*grammar.table, token.word);
  if (token.is_stop && !is_in(grammar.content_stops, token.word)) {
    // Only auxiliaries have a lemma that differs.
    if (entry && is_in(" be do have essere avere ", entry->lemma(verb))) token.lemma = entry->lemma(verb);
    return;
  }
  if (!entry) entry = grammar.respell(*grammar.table, token.word);
  if (entry) {
    token.word_class = choose_class(*entry, previous, grammar);
    if (token.word_class != other) token.lemma = entry->lemma(token.word_class);
  } else if (token.word.find_first_of("0123456789") == std::string::npos) {
    token.word_class = noun;
  }
}

}  // namespace

std::string_view word_class_name(WordClass word_class) {
  constexpr std::array<std::string_view, 5> kNames{"noun", "verb", "adjective", "other", "unknown"};
  return kNames.at(static_cast<std::size_t>(word_class));
}

std::vector<Token> tag_line(std::string_view line, std::string_view language) {
  const Grammar* grammar = grammar_of(language);
  const LanguageSet stops = language_set(language) | (grammar == nullptr ? language_set("en") : 0);
  std::vector<Token> tokens;
  for (const std::string_view whole : Words(line)) {
    const bool elides = language == "it" || language == "fr";
    for (const std::string_view word : elides ? split(whole, '\'') : std::vector{whole}) {
      Token token{.word = std::string(word), .lemma = std::string(word)};
      token.is_stop = (stop_languages(word) & stops) != 0 || is_vocable(word);
      if (grammar != nullptr) classify(token, tokens.empty() ? "" : tokens.back().word, *grammar);
      tokens.push_back(std::move(token));
    }
  }
  return tokens;
}

}  // namespace vl
