#include "lexicon/policy.hpp"

#include <algorithm>
#include <array>

#include "core/strings.hpp"
#include "core/toml_file.hpp"
#include "text/language.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace vl {
namespace embedded {
extern const std::string_view lexicon;
}  // namespace embedded

namespace {

constexpr std::array kSeverities{Severity::allowed, Severity::mild, Severity::moderate, Severity::strong};

Verdict usual_verdict(Severity severity) {
  if (severity == Severity::strong) return Verdict::is_explicit;
  return severity == Severity::moderate ? Verdict::review : Verdict::clean;
}

[[noreturn]] void refuse(const Path& path, const toml::node& node, const std::string& fault,
                         const std::string& remedy) {
  throw InputError(fmt::format("line {} of {} {}", node.source().begin.line, path.string(), fault), remedy);
}

std::vector<std::string> texts_in(const toml::node& node, const Path& path) {
  std::vector<std::string> texts;
  if (node.is_string()) return {node.value_or(std::string())};
  if (!node.is_array()) refuse(path, node, "is not a list", "Write it as [\"one\", \"two\"].");
  for (const toml::node& item : *node.as_array()) {
    if (!item.is_string()) refuse(path, item, "lists something that is not text", "Put it in quotes.");
    texts.push_back(item.value_or(std::string()));
  }
  return texts;
}

void add_terms(const toml::node& list, Term term, const Path& path, std::vector<Term>& terms) {
  for (const std::string& text : texts_in(list, path)) {
    // Songs' words are parted at hyphens and apostrophes too.
    term.text = collapse_spaces(
        replace_all(replace_all(replace_all(lower_case(composed(text)), "-", " "), "'", " "), "’", " "));
    for (const std::string_view word : split(term.text, ' ')) {
      const std::string_view start = word.substr(word.starts_with('*') ? 1 : 0);
      const std::string_view core = start.substr(0, start.size() - (start.ends_with('*') ? 1 : 0));
      bool is_plain = !core.empty();
      for (std::size_t at = 0; at < core.size();) is_plain = is_word_character(next_character(core, at)) && is_plain;
      if (!is_plain)
        refuse(path, list, fmt::format("has the term \"{}\"", text),
               "Spell its words out. A * may stand at either end of one.");
    }
    terms.push_back(term);
  }
}

/// Reads tables named add.LANGUAGE.CATEGORY, whose keys are severities.
void add_languages(const toml::node& languages, const Path& path, std::vector<Term>& terms) {
  const std::string remedy =
      "Add terms under a heading such as [add.en.profanity], as strong, moderate or mild = [\"term\"].";
  const auto table_of = [&](const toml::node& node) -> const toml::table& {
    if (!node.is_table()) refuse(path, node, "is not under a language and a category", remedy);
    return *node.as_table();
  };
  for (const auto& [language, categories] : table_of(languages)) {
    for (const auto& [category, lists] : table_of(categories)) {
      for (const auto& [name, list] : table_of(lists)) {
        const auto* const severity = std::ranges::find(kSeverities, name.str(), severity_name);
        if (severity == kSeverities.end())
          refuse(path, list, fmt::format("has the severity \"{}\"", name.str()), remedy);
        add_terms(list, {.language = language_code(language), .category = ascii_lower(category), .severity = *severity},
                  path, terms);
      }
    }
  }
}

std::vector<std::string> rule_names(std::span<const Term> terms) {
  std::set<std::string> names{"masked", "masked:moderate"};
  for (const Term& term : terms) names.insert(term.category);
  names.erase("");
  for (const Severity severity : std::span(kSeverities).subspan(1)) {
    names.emplace(severity_name(severity));
    for (const Term& term : terms) names.insert(term.category + ":" + std::string(severity_name(severity)));
  }
  return {names.begin(), names.end()};
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  constexpr std::array kNames{"clean", "review", "explicit", "no_lyrics"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

Policy::Policy(const Path& path) {
  static const std::map<std::string_view, Verdict> actions{
      {"block", Verdict::is_explicit}, {"review", Verdict::review}, {"pass", Verdict::clean}};
  std::vector<Term> terms;
  add_languages(toml::parse(embedded::lexicon).at("add"), "the lexicon", terms);
  for (const Term& term : terms) languages_.insert(term.language);
  const toml::table file = path.empty() ? toml::table() : read_toml(path);
  const std::size_t built_in = terms.size();
  if (file.contains("add")) add_languages(file.at("add"), path, terms);
  for (const auto& [key, value] : file) {
    if (key == "allow") {
      add_terms(value, {}, path, terms);
    } else if (key == "languages") {
      for (const std::string& language : texts_in(value, path)) languages_.insert(language_code(language));
    } else if (actions.contains(key)) {
      const std::vector<std::string> known = rule_names(terms);
      for (const std::string& rule : texts_in(value, path)) {
        if (std::ranges::count(known, rule) == 0)
          refuse(path, value, fmt::format("names \"{}\"", rule),
                 suggestion(rule, known) + "Name a severity, a category, or both as in drugs:mild.");
        if (!rules_.emplace(rule, actions.at(key)).second)
          refuse(path, value, fmt::format("names {} a second time", rule), "Keep one.");
      }
    } else if (key != "add") {
      refuse(path, value, fmt::format("sets \"{}\"", key.str()),
             "A policy has block, review, pass, allow, languages and add.");
    }
  }
  for (Term& term : std::span(terms).subspan(built_in)) term.is_own = true;
  lexicon_ = Lexicon(std::move(terms));
}

Verdict Policy::verdict_for(const Term& term) const {
  if (term.severity == Severity::allowed) return Verdict::clean;
  if (rules_.empty()) return usual_verdict(term.severity);
  const std::string severity(severity_name(term.severity));
  for (const std::string& rule : {term.category + ":" + severity, term.category, severity}) {
    if (const auto found = rules_.find(rule); found != rules_.end()) return found->second;
  }
  return usual_verdict(term.severity);
}

bool Policy::pardons(const Term& term) const {
  return term.is_own ? verdict_for(term) == Verdict::clean : verdict_for(term) < usual_verdict(term.severity);
}

}  // namespace vl
