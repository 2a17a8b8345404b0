#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "analyses/labels.hpp"
#include "analyses/topics/model.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "text/unicode.hpp"

namespace vl::topics {
namespace {

std::int32_t existing_topic(const TopicModel& model, std::string_view text, std::string_view option) {
  const std::int32_t topic = parse_number<std::int32_t>(trim(text)).value_or(-1);
  if (topic < 0 || std::ranges::find(model.topic, topic) == model.topic.end()) {
    throw InputError(fmt::format("--{} names the topic \"{}\", and there is none", option, text),
                     "The table topics.topics has their numbers.");
  }
  return topic;
}

void absorb(TopicModel& model, std::int32_t kept, std::int32_t absorbed) {
  if (kept == absorbed) return;
  ++model.merges;
  std::ranges::replace(model.topic, absorbed, kept);
  if (const auto name = model.names.extract(absorbed)) model.names.emplace(kept, name.mapped());
}

}  // namespace

std::vector<Merge> hierarchy(const TopicModel& model) {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  Matrix centres = centroids(model.vectors, model.topic);
  const std::vector<std::size_t> counts = group_sizes(model.topic);
  std::vector<float> sizes(counts.begin(), counts.end());
  const auto distance = [&](std::int32_t a, std::int32_t b) -> double {
    if (a == b || sizes[a] == 0 || sizes[b] == 0) return kNever;
    const float square = dot(centres.row(a), centres.row(a)) + dot(centres.row(b), centres.row(b)) -
                         2 * dot(centres.row(a), centres.row(b));
    return std::sqrt(std::max(0.0F, square) * 2 * sizes[a] * sizes[b] / (sizes[a] + sizes[b]));
  };
  const std::vector<std::int32_t> all = indices(sizes.size());
  const auto nearest_to = [&](std::int32_t a) {
    Merge best{.distance = kNever};
    for (const std::int32_t b : all) {
      if (const double gap = distance(a, b); gap < best.distance) best = {std::min(a, b), std::max(a, b), gap};
    }
    return best;
  };
  std::vector<Merge> candidates;
  candidates.reserve(all.size());
  for (const std::int32_t topic : all) candidates.push_back(nearest_to(topic));
  std::vector<Merge> merges;
  while (!candidates.empty()) {
    const Merge next = std::ranges::min(candidates, {}, &Merge::distance);
    if (next.distance == kNever) break;
    merges.push_back(next);
    const float share = sizes[next.absorbs] / (sizes[next.topic] + sizes[next.absorbs]);
    for (float& value : centres.row(next.topic)) value *= 1 - share;
    add_scaled(centres.row(next.topic), centres.row(next.absorbs), share);
    sizes[next.topic] += std::exchange(sizes[next.absorbs], 0.0F);
    // Under Ward's method a merge never comes nearer to a third topic, so only those that chose a part look again.
    for (const std::int32_t topic : all) {
      const auto is_part = [&](std::int32_t one) { return one == next.topic || one == next.absorbs; };
      if (is_part(topic) || is_part(candidates[topic].topic) || is_part(candidates[topic].absorbs))
        candidates[topic] = nearest_to(topic);
    }
  }
  return merges;
}

void apply_edits(TopicModel& model, const Options& options) {
  for (const std::string& list : options.merge) {
    std::vector<std::int32_t> parts;
    for (const std::string_view number : split(list, ',')) parts.push_back(existing_topic(model, number, "merge"));
    if (parts.size() < 2) throw InputError("--merge needs two topics or more", "Write it as --merge 3,7.");
    for (const std::int32_t part : parts) absorb(model, std::ranges::min(parts), part);
  }
  if (options.reduce > 0) {
    const std::vector<Merge> merges = hierarchy(model);
    for (std::size_t step = 0; step + options.reduce <= merges.size(); ++step)
      absorb(model, merges[step].topic, merges[step].absorbs);
  }
  for (const std::string& entry : options.rename) {
    const std::size_t equals = entry.find('=');
    if (equals == std::string::npos || find_invalid_utf8(entry) != std::string::npos) {
      throw InputError(fmt::format("--rename cannot be \"{}\"", entry),
                       "Write it as --rename '3=The sea'. An empty label restores its words.");
    }
    const std::int32_t topic = existing_topic(model, entry.substr(0, equals), "rename");
    model.names[topic] = collapse_spaces(entry.substr(equals + 1));
    if (model.names[topic].empty()) model.names.erase(topic);
  }
}

}  // namespace vl::topics
