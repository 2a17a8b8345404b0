#include "analyses/bias/groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "analyses/periods.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "text/lyrics.hpp"
#include "text/slurs.hpp"

namespace vl::bias {
namespace {

constexpr std::size_t kMostGroups = 100;
constexpr std::size_t kFewestSongs = 20;

/// "she's" gives "she" and "'s", and "pretty-eyed" two words, but a set's own word stays whole.
void emit_parts(std::string_view word, const WordSets& sets, const EmitWord& emit) {
  const std::size_t mark = word.find_last_of("-'");
  const std::string_view ending = word.substr(std::min(mark, word.size()));
  const bool is_clitic = ending == "'s" || ending == "'d" || ending == "'ll" || ending == "'re" || ending == "'ve";
  if ((!is_clitic && !ending.starts_with('-')) || sets.all_words.contains(word)) {
    emit(word);
    return;
  }
  emit_parts(word.substr(0, mark), sets, emit);
  emit(is_clitic ? ending : ending.substr(1));
}

bool is_topic(const Corpus& corpus, const std::string& column) {
  return column == "top_topic" || (column == "topic" && !corpus.has_column(column));
}

/// With `only_top`, the largest topic and each genre's largest.
Grouping topic_groups(const Corpus& corpus, const SavedResult& saved, bool only_top) {
  const Table topics = saved.table("topics.topics");
  const Table genres = saved.table("topics.genres");
  std::set<std::int64_t> top;
  for (std::size_t row = 0; row < genres.rows(); ++row) {
    if (genres["top"][row].flag()) top.insert(genres["topic"][row].integer());
  }
  std::vector<std::int32_t> order = indices(topics.rows());
  std::ranges::stable_sort(order, std::greater(), [&](std::int32_t row) { return topics["size"][row].integer(); });
  Grouping grouping;
  std::map<std::int64_t, std::int32_t> number;
  for (const std::int32_t row : order) {
    const std::int64_t topic = topics["topic"][row].integer();
    if (topic < 0 || (only_top && !number.empty() && !top.contains(topic))) continue;
    number[topic] = static_cast<std::int32_t>(grouping.names.size());
    grouping.names.push_back(fmt::format("topic {} ({})", topic, mask_slurs(topics["label"][row].to_string())));
  }
  const Table songs = saved.table("topics.songs");
  std::unordered_map<std::string_view, std::int32_t> by_id;
  for (std::size_t row = 0; row < songs.rows(); ++row) {
    if (const auto found = number.find(songs["topic"][row].integer()); found != number.end())
      by_id[songs["id"][row].text()] = found->second;
  }
  for (const Song& song : corpus.songs()) grouping.label.push_back(by_id.contains(song.id) ? by_id[song.id] : -1);
  return grouping;
}

Grouping grouping_by(const Corpus& corpus, const std::string& column, const SavedResult* topics) {
  if (column == "all") return {.label = Labels(corpus.size()), .names = {"all"}};
  if (!is_topic(corpus, column)) return group_songs(corpus, column);
  if (topics == nullptr)
    throw InputError("--by names topics, and the study has none that are current", "First run: verselens topics STUDY");
  return topic_groups(corpus, *topics, column == "top_topic");
}

std::vector<Group> groups_by(const Corpus& corpus, std::span<const std::int32_t> songs, const std::string& by,
                             const SavedResult* topics) {
  std::vector<Grouping> parts;
  for (const std::string_view column : split(by, '+'))
    parts.push_back(grouping_by(corpus, std::string(column), topics));
  std::map<Labels, Group> found;
  for (const std::int32_t song : songs) {
    Labels key;
    for (const Grouping& part : parts) key.push_back(part.label[song]);
    if (std::ranges::min(key) >= 0) found[key].songs.push_back(song);
  }
  std::vector<Group> groups;
  for (auto& [key, group] : found) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < key.size(); ++i) names.push_back(parts[i].names[key[i]]);
    groups.push_back({.by = by, .name = join(names, " in "), .songs = std::move(group.songs)});
  }
  return groups;
}

void mark_thin(std::span<Group> groups, const WordCorpus& texts, const Options& options) {
  std::vector<Group*> large;
  for (Group& group : groups) {
    for (const std::int32_t song : group.songs) group.words += texts.texts[song].size();
    if (group.words >= static_cast<std::size_t>(options.min_words) && group.songs.size() >= kFewestSongs) {
      large.push_back(&group);
      continue;
    }
    group.note = fmt::format("too little text: {} in {}, where a model needs {} in {}", counted(group.words, "word"),
                             counted(group.songs.size(), "song"), with_commas(options.min_words), kFewestSongs);
  }
  std::ranges::stable_sort(large, std::greater(), &Group::words);
  for (std::size_t i = kMostGroups; i < large.size(); ++i)
    large[i]->note = fmt::format("only the {} largest groups get a model", kMostGroups);
}

}  // namespace

std::vector<std::int32_t> eligible_songs(const Corpus& corpus, const WordSets& sets) {
  std::vector<std::int32_t> songs = indices(corpus.size());
  std::erase_if(songs, [&](std::int32_t song) {
    return sets.are_english && !corpus[song].language.empty() && corpus[song].language != "en";
  });
  return songs;
}

WordCorpus training_texts(const Corpus& corpus, std::span<const std::int32_t> songs, const WordSets& sets,
                          const Options& options) {
  return index_words(corpus.size(), [&](std::size_t song, const EmitWord& emit) {
    if (!std::ranges::binary_search(songs, static_cast<std::int32_t>(song))) return;
    Words words;
    for (const std::string_view line : (options.repeats ? lines_of : distinct_lines)(corpus[song].lyrics)) {
      words.assign(line, WordRule::hyphenated);
      for (const std::string_view word : words) options.repeats ? emit(word) : emit_parts(word, sets, emit);
    }
  });
}

void check_groupings(const Corpus& corpus, const Options& options) {
  for (const std::string& by : comma_list(options.by)) {
    for (const std::string_view name : split(by, '+')) {
      if (name != "all" && name != "decade" && !is_topic(corpus, std::string(name))) (void)corpus.column(name);
    }
  }
}

std::vector<Group> make_groups(const Corpus& corpus, std::span<const std::int32_t> songs, const WordCorpus& texts,
                               const SavedResult* topics, const Options& options) {
  std::vector<std::string> wanted = comma_list(options.by);
  if (wanted.empty()) {
    wanted = {"all", "genre"};
    if (topics != nullptr) wanted.insert(wanted.end(), {"top_topic", "top_topic+genre"});
  }
  std::vector<Group> all;
  std::set<std::string> names;
  for (const std::string& by : wanted) {
    std::vector<Group> groups = groups_by(corpus, songs, by, topics);
    mark_thin(groups, texts, options);
    for (Group& group : groups) {
      while (!names.insert(group.name).second) group.name += fmt::format(" ({})", by);
      all.push_back(std::move(group));
    }
  }
  return all;
}

}  // namespace vl::bias
