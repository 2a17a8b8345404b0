#include "analyses/bias/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyses/phrases.hpp"
#include "analyses/plots.hpp"
#include "core/strings.hpp"

namespace vl::bias {
namespace {

constexpr std::size_t kMostPlotted = 8;
constexpr std::size_t kMostNamed = 6;

std::string missing_words(std::initializer_list<std::pair<const WordSet*, const WordList*>> sets) {
  WordList missing;
  for (const auto& [set, used] : sets)
    std::ranges::copy_if(set->words, std::back_inserter(missing),
                         [&](const std::string& word) { return std::ranges::count(*used, word) == 0; });
  return join(missing, ", ");
}

void add_words(const Measured& measured, const Score& score, Table& table) {
  for (std::size_t i = 0; i < score.associations.size(); ++i) {
    const std::string& word = i < score.own.size() ? score.own[i] : score.rival[i - score.own.size()];
    const std::size_t count = measured.counts.at(word);
    table.add_row({measured.group.name, score.target->name, word, count == 0 ? Cell() : Cell(count),
                   score.associations[i], score.effects_without[i]});
  }
}

void add_tables(std::span<const Measured> groups, const WordSets& sets, const Options& options, Result& result) {
  for (const char* name : {"bias.scores", "bias.words", "bias.groups"}) result.tables[name] = info().table(name);
  for (const Measured& measured : groups) {
    const Group& group = measured.group;
    const bool trained = !measured.vectors.empty();
    const std::string file = trained ? fmt::format("vectors-{}.bin", result.files.size() + 1) : "";
    if (trained) result.files[file] = measured.vectors;
    const std::string absent = missing_words(
        {{sets.attributes.data(), measured.attributes.data()}, {&sets.attributes[1], &measured.attributes[1]}});
    result.tables["bias.groups"].add_row({group.name, group.by, group.songs.size(), group.words,
                                          trained ? Cell(measured.vocabulary) : Cell(),
                                          trained ? Cell(options.training.epochs_for(group.words)) : Cell(),
                                          group.note.empty() ? absent : "", file, group.note});
    for (const Score& score : measured.scores) {
      const Target& target = *score.target;
      // Without a score, what the group itself has is the more telling.
      WordList found = score.own.empty() ? target.own.words : score.own;
      const WordList& rivals = score.own.empty() ? target.rival.words : score.rival;
      found.insert(found.end(), rivals.begin(), rivals.end());
      std::erase_if(found, [&](const std::string& word) { return !measured.counts.contains(word); });
      result.tables["bias.scores"].add_row({group.name, target.name, score.verdict, score.effect.size,
                                            score.interval.low, score.interval.high, score.effect.score, score.p_value,
                                            score.p_adjusted, score.p_frequency, found.size(), score.without_one.low,
                                            score.without_one.high, group.note.empty() ? score.note : group.note,
                                            missing_words({{&target.own, &found}, {&target.rival, &found}}), group.by});
      add_words(measured, score, result.tables["bias.words"]);
    }
  }
}

const std::string& side_of(const Score& score, const WordSets& sets) {
  return sets.attributes.at(score.effect.size > 0 ? 0 : 1).name;
}

std::string some_of(std::vector<std::string> items) {
  if (const std::size_t all = items.size(); all > kMostNamed + 1) {
    items.resize(kMostNamed);
    items.push_back(counted(all - kMostNamed, "other"));
  }
  return in_prose(items);
}

/// One sentence for each verdict that the group's scores have.
void describe_group(const Measured& measured, const WordSets& sets, Result& result) {
  std::map<std::string, std::vector<std::string>> by_verdict;
  for (const Score& score : measured.scores) {
    std::string phrase = score.target->name;
    if (score.verdict == "holds" || score.verdict == "tentative") {
      phrase += fmt::format(" words lean {} (effect size {:.2f}{})", side_of(score, sets), score.effect.size,
                            score.verdict == "holds" ? ", " + interval_phrase(score.interval) : ", but " + score.note);
    }
    by_verdict[score.verdict].push_back(score.verdict.empty() ? fmt::format("{} ({})", phrase, score.note) : phrase);
  }
  const std::string place = measured.group.name == "all" ? "Over all songs" : "In " + measured.group.name;
  for (const auto& [verdict, sentence] : {std::pair{"holds", "{}, {}."},
                                          {"tentative", "{}, tentatively, {}."},
                                          {"noise", "{}, the lean of {} words cannot be told from noise."},
                                          {"", "{}, there is no score for {}."}}) {
    if (by_verdict.contains(verdict))
      result.findings.push_back(fmt::format(fmt::runtime(sentence), place, in_prose(by_verdict[verdict])));
  }
}

void describe_grouping(std::span<const Measured* const> groups, const WordSets& sets, Result& result) {
  std::vector<std::string> leans;
  std::map<std::string, std::size_t> verdicts;
  for (std::size_t t = 0; t < sets.targets.size(); ++t) {
    std::map<std::string, std::vector<std::string>> by_side;
    for (const Measured* measured : groups) {
      const Score& score = measured->scores[t];
      ++verdicts[score.verdict];
      if (score.verdict == "holds") by_side[side_of(score, sets)].push_back(measured->group.name);
    }
    for (const auto& [side, names] : by_side)
      leans.push_back(fmt::format("{} words lean {} in {}", sets.targets[t].name, side, some_of(names)));
  }
  result.findings.push_back(fmt::format("By {}, {}. Of the {}scores, {} tentative and {} noise.",
                                        replace_all(replace_all(groups[0]->group.by, "_", " "), "+", " and "),
                                        leans.empty() ? "no association holds" : join(leans, "; "),
                                        leans.empty() ? "" : "other ", counted(verdicts["tentative"], "is", "are"),
                                        counted(verdicts["noise"], "is", "are")));
}

void add_figure(std::span<const Measured* const> groups, const WordSets& sets, Result& result) {
  std::vector<std::string> targets;
  for (const Target& target : sets.targets) targets.push_back(target.name);
  std::vector<Series> series;
  for (const Measured* measured : groups.first(std::min(groups.size(), kMostPlotted))) {
    Series& one = series.emplace_back(Series{.name = measured->group.name});
    for (const Score& score : measured->scores) {
      one.values.push_back(score.effect.size);
      one.intervals.push_back(score.interval);
      one.links.push_back({"bias.words", {{"group", one.name}, {"target", score.target->name}}});
    }
  }
  const std::string& by = groups[0]->group.by;
  result.figures.push_back(
      {by,
       groups.size() == 1 ? "Associations in " + (by == "all" ? "all songs" : groups[0]->group.name)
                          : "Associations by " + replace_all(replace_all(by, "_", " "), "+", " and "),
       fmt::format(
           "Effect sizes, with 95% intervals where they were measured. Click a dot for its words and their lines.{}",
           groups.size() > kMostPlotted
               ? fmt::format(" The first {} of {} groups are shown.", kMostPlotted, groups.size())
               : ""),
       dots(targets, series,
            fmt::format("← {}     Effect size     {} →", sets.attributes[1].name, sets.attributes[0].name), true)});
}

}  // namespace

void describe_scores(std::span<const Measured> groups, const WordSets& sets, const Options& options, Result& result) {
  add_tables(groups, sets, options, result);
  std::vector<std::vector<const Measured*>> groupings;
  std::vector<const Group*> refused;
  for (const Measured& measured : groups) {
    if (!measured.group.note.empty()) {
      refused.push_back(&measured.group);
      continue;
    }
    if (groupings.empty() || groupings.back()[0]->group.by != measured.group.by) groupings.emplace_back();
    groupings.back().push_back(&measured);
  }
  for (const auto& members : groupings) {
    const bool is_detailed = members.size() == 1 && &members == groupings.data();
    is_detailed ? describe_group(*members[0], sets, result) : describe_grouping(members, sets, result);
    if (std::ranges::any_of(members, [](const Measured* one) { return one->vocabulary > 0; }))
      add_figure(members, sets, result);
  }
  if (refused.empty()) return;
  result.findings.push_back(fmt::format("{} no score, such as {} ({}).",
                                        counted(refused.size(), "group has", "groups have"), refused[0]->name,
                                        refused[0]->note));
}

}  // namespace vl::bias
