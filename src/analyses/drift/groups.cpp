#include "analyses/drift/groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analyses/periods.hpp"
#include "core/error.hpp"
#include "core/random.hpp"
#include "core/strings.hpp"

namespace vl::drift {
namespace {

constexpr std::size_t kMostGroups = 150;

/// A group for each value, in order of time if they are numbers and else of size.
std::vector<Group> by_value(const Corpus& corpus, std::span<const std::int32_t> songs, const std::string& column) {
  const Grouping grouping = group_songs(corpus, column);
  const bool is_decade = column == "decade";
  std::vector<Group> groups;
  for (const std::string& name : grouping.names)
    groups.push_back(
        {.name = name, .time = parse_number<double>(is_decade ? name.substr(0, name.find('s')) : name).value_or(NAN)});
  for (const std::int32_t song : songs) {
    if (grouping.label[song] >= 0) groups[grouping.label[song]].songs.push_back(song);
  }
  std::erase_if(groups, [](const Group& group) { return group.songs.empty(); });
  if (std::ranges::all_of(groups, [](const Group& group) { return std::isfinite(group.time); })) {
    std::ranges::stable_sort(groups, {}, &Group::time);
  } else {
    for (Group& group : groups) group.time = NAN;
  }
  return groups;
}

/// Joins neighbours until each has `fewest` songs. What is left at the end joins the last.
std::vector<Group> binned(std::span<const Group> values, std::size_t fewest) {
  std::vector<std::size_t> starts{0};
  for (std::size_t i = 0, songs = 0; i < values.size(); ++i) {
    songs += values[i].songs.size();
    if (songs < fewest) continue;
    starts.push_back(i + 1);
    songs = 0;
  }
  starts.size() == 1 ? starts.push_back(values.size()) : void(starts.back() = values.size());
  std::vector<Group> bins;
  for (std::size_t b = 0; b + 1 < starts.size(); ++b) {
    const auto members = values.subspan(starts[b], starts[b + 1] - starts[b]);
    Group& bin =
        bins.emplace_back(Group{.name = members.front().name + (members.size() > 1 ? "-" + members.back().name : "")});
    for (const Group& member : members) {
      bin.songs.insert(bin.songs.end(), member.songs.begin(), member.songs.end());
      bin.time += member.time * static_cast<double>(member.songs.size());
    }
    bin.time /= static_cast<double>(bin.songs.size());
  }
  return bins;
}

/// Small groups stay whole, and the large ones share what is left equally.
void sample(Groups& groups, std::size_t most, std::uint64_t seed) {
  std::vector<Group*> order;
  for (Group& group : groups.all) order.push_back(&group);
  std::ranges::stable_sort(order, {}, [](const Group* group) { return group->songs.size(); });
  std::size_t left = most;
  for (std::size_t i = 0; i < order.size(); ++i) {
    Group& group = *order[i];
    group.available = group.songs.size();
    Random(seed, "drift sample " + group.name).shuffle(std::span(group.songs));
    group.songs.resize(std::min(group.available, std::max<std::size_t>(2, left / (order.size() - i))));
    std::ranges::sort(group.songs);
    left -= std::min(left, group.songs.size());
    groups.is_sampled = groups.is_sampled || group.songs.size() < group.available;
  }
}

}  // namespace

bool Groups::is_ordered() const { return !std::isnan(all.front().time); }

Groups make_groups(const Corpus& corpus, const Options& options, std::uint64_t seed) {
  const std::string& by = options.by;
  const std::vector<std::int32_t> songs =
      options.repeats ? indices(corpus.size()) : one_version_each(corpus, indices(corpus.size()));
  Groups groups{.all = by_value(corpus, songs, by)};
  const std::size_t values = groups.all.size();
  if (values == 0)
    throw InputError(fmt::format("no song has a {}", by),
                     "Name its column when importing, as in --column year=NAME, or compare another with --by.");
  if (values == 1)
    throw InputError(fmt::format("every song has the same {}, {}", by, groups.all[0].name),
                     "Add songs, or compare another column with --by.");
  const auto count_songs = [&] {
    std::size_t count = 0;
    for (const Group& group : groups.all) count += group.songs.size();
    return count;
  };
  if (const std::size_t without = songs.size() - count_songs(); without > 0)
    groups.notes.push_back(fmt::format("{} no {}, and {} left out.", counted(without, "song has", "songs have"), by,
                                       without == 1 ? "is" : "are"));

  std::size_t fewest = options.min_songs;
  if (groups.is_ordered()) {
    if (values > kMostGroups) fewest = std::max(fewest, divide_up(count_songs(), kMostGroups));
    groups.all = binned(groups.all, fewest);
    if (groups.all.size() < values)
      groups.notes.push_back(fmt::format("The {} values of {} were joined into {} groups of at least {} songs.",
                                         with_commas(values), by, groups.all.size(), fewest));
  } else {
    std::erase_if(groups.all, [&](const Group& group) { return group.songs.size() < fewest; });
    groups.all.resize(std::min(groups.all.size(), kMostGroups));
    if (groups.all.size() < values)
      groups.notes.push_back(fmt::format("Only the {} largest of the {} groups by {} are compared.", groups.all.size(),
                                         with_commas(values), by));
  }
  if (groups.all.size() < 2)
    throw InputError(
        fmt::format("too few songs for drift: it needs two groups by {} of {} each", by, counted(fewest, "song")),
        "Add songs, or lower --min-songs.");
  sample(groups, options.most_songs, seed);
  return groups;
}

}  // namespace vl::drift
