#include "analyses/bias/word_sets.hpp"

#include <algorithm>

#include "core/strings.hpp"
#include "core/toml_file.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace vl::embedded {
extern const std::string_view word_sets;
}  // namespace vl::embedded

namespace vl::bias {
namespace {

[[noreturn]] void refuse(const std::string& file, const std::string& fault) {
  throw InputError(
      fmt::format("cannot use the word sets of {}: {}", file, fault),
      "Give two sets under [attributes], or any number under [targets], each as name = [\"word\", \"word\"].");
}

/// In the file's order, which decides the sign.
std::vector<WordSet> sets_in(const toml::table& section, const std::string& file, std::size_t fewest) {
  std::map<toml::source_position, WordSet> sets;
  for (const auto& [name, list] : section) {
    WordSet& set = sets[list.source().begin] = {.name = std::string(name)};
    if (!list.is_array()) refuse(file, fmt::format("{} is not a list", set.name));
    for (const toml::node& item : *list.as_array()) {
      const std::string text = item.value_or(std::string());
      const Words words(composed(text), WordRule::hyphenated);
      if (words.size() != 1) refuse(file, fmt::format("\"{}\" in {} is not one word", text, set.name));
      if (std::ranges::count(set.words, words[0]) == 0) set.words.emplace_back(words[0]);
    }
    if (set.words.size() < fewest) refuse(file, fmt::format("{} has under {}", set.name, counted(fewest, "word")));
  }
  std::vector<WordSet> ordered;
  for (auto& [position, set] : sets) ordered.push_back(std::move(set));
  return ordered;
}

Target contrast_of(const std::string& pair, std::span<const WordSet> targets) {
  const auto names = split(pair, ':');
  const auto named = [&](std::string_view name) {
    const auto found = std::ranges::find(targets, folded(name), [](const WordSet& set) { return folded(set.name); });
    if (names.size() != 2 || found == targets.end() || names[0] == names[1])
      throw InputError(fmt::format("--contrast cannot be \"{}\"", pair),
                       "Name two target sets, as in strength:weakness.");
    return *found;
  };
  Target target{.own = named(names.front()), .rival = named(names.back())};
  target.name = target.own.name + " vs " + target.rival.name;
  return target;
}

}  // namespace

WordSets read_word_sets(const Options& options) {
  const toml::table papers = toml::parse(embedded::word_sets);
  const toml::table own = options.sets.empty() ? toml::parse(embedded::word_sets) : read_toml(options.sets);
  if (own.empty()) refuse(options.sets, "it has none");
  for (const auto& [name, section] : own) {
    if (!papers.contains(name) || !section.is_table())
      refuse(options.sets, fmt::format("it has \"{}\" at the top", name.str()));
  }
  const auto section = [&](const char* name, std::size_t fewest) {
    return sets_in(*(own.contains(name) ? own : papers)[name].as_table(), options.sets, fewest);
  };
  const std::vector<WordSet> attributes = section("attributes", 1);
  const std::vector<WordSet> targets = section("targets", 2);
  if (attributes.size() != 2 || targets.empty())
    refuse(options.sets, fmt::format("it has {} and {}", counted(attributes.size(), "attribute set"),
                                     counted(targets.size(), "target set")));
  WordSets sets{.attributes = {attributes[0], attributes[1]}, .are_english = options.sets.empty() || own.size() < 2};
  for (const WordSet& set : attributes) {
    for (const std::string& word : set.words) {
      if (!sets.all_words.insert(word).second)
        refuse(options.sets, fmt::format("\"{}\" is in both attribute sets", word));
    }
  }
  for (const WordSet& set : targets) {
    sets.targets.push_back({.name = set.name, .own = set});
    sets.all_words.insert(set.words.begin(), set.words.end());
  }
  for (const std::string& pair : comma_list(options.contrast)) sets.targets.push_back(contrast_of(pair, targets));
  return sets;
}

std::size_t fewest_words(const WordSet& set) {
  return std::min(set.words.size(), std::max<std::size_t>(set.words.size() < 8 ? 3 : 5, set.words.size() / 5));
}

}  // namespace vl::bias
