#include "analyses/topics/model.hpp"

#include <algorithm>
#include <unordered_map>

#include "analyses/labels.hpp"
#include "analyses/topics/layouts.hpp"
#include "core/parallel.hpp"
#include "graph/partition.hpp"
#include "neighbors/blocks.hpp"

namespace vl::topics {
namespace {

/// Whole numbers are saved as floats, which hold them exactly up to 16 million.
template <class To, class From>
Grid<To> converted(std::span<const From> values, std::size_t rows) {
  Grid<To> grid(rows, values.size() / rows);
  std::ranges::transform(values, grid.data(), [](From value) { return static_cast<To>(value); });
  return grid;
}

/// Each vector's row among the fitted ones, or -1.
std::vector<std::int32_t> find_fitted(const Matrix& fitted, const Matrix& vectors) {
  std::unordered_map<std::string_view, std::int32_t> rows(2 * fitted.rows());
  for (std::size_t i = 0; i < fitted.rows(); ++i) rows.emplace(bytes_of(fitted.row(i)), i);
  return parallel_map(
      vectors.rows(),
      [&](std::size_t i) {
        const auto found = rows.find(bytes_of(vectors.row(i)));
        return found == rows.end() ? -1 : found->second;
      },
      1024);
}

/// Each query's nearest fitted songs. A large model is searched only in the topics whose centres are nearest.
Neighbors nearest_fitted(const TopicModel& model, const Matrix& queries, const Context& context) {
  constexpr std::size_t kTopicsSearched = 4;
  const std::size_t count = model.neighbors.columns();
  const auto members = members_of(model.topic);
  std::vector<std::int32_t> topics = indices(members.size());
  std::erase_if(topics, [&](std::int32_t topic) { return members[topic].size() < count; });
  if (model.vectors.rows() <= kLargeGraph || model.reduced.rows() > 0 || topics.size() <= kTopicsSearched)
    return ExactIndex(model.vectors).search(queries, count);

  const Neighbors probes =
      ExactIndex(rows_at(centroids(model.vectors, model.topic), topics)).search(queries, kTopicsSearched);
  Neighbors found(queries.rows(), count);
  std::ranges::fill(found.similarity.values(), -2.0F);
  Progress progress(context, "Placing songs, topic by topic", topics.size());
  for (auto visitors = members_of(probes.index.values()); !visitors.empty(); visitors.pop_back(), progress.advance()) {
    std::vector<std::int32_t>& asking = visitors.back();
    if (asking.empty()) continue;
    for (std::int32_t& probe : asking) probe /= std::int32_t{kTopicsSearched};
    const std::vector<std::int32_t>& own = members[topics[visitors.size() - 1]];
    const Neighbors near = ExactIndex(rows_at(model.vectors, own)).search(rows_at(queries, asking), count);
    for (std::size_t i = 0; i < asking.size(); ++i) {
      for (std::size_t n = 0; n < count; ++n)
        offer(near.similarity(i, n), own[near.index(i, n)], found.similarity.row(asking[i]),
              found.index.row(asking[i]));
    }
  }
  return found;
}

}  // namespace

std::map<std::int32_t, std::string> saved_names(const SavedResult& saved) {
  std::map<std::int32_t, std::string> names;
  const Table table = saved.table("topics.topics");
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table["renamed"][row].flag())
      names[static_cast<std::int32_t>(table["topic"][row].integer())] = table["label"][row].text();
  }
  return names;
}

TopicModel TopicModel::load(const SavedResult& saved) {
  TopicModel model{.origin = saved.array("origin"),
                   .vectors = saved.array("vectors"),
                   .map = saved.array("map"),
                   .reduced = saved.array("reduced"),
                   .reach = saved.array("reach")};
  const Matrix topic = saved.array("topic");
  const Matrix neighbors = saved.array("neighbors");
  const Matrix measures = saved.array("measures");
  model.topic.assign(topic.values().begin(), topic.values().end());
  model.neighbors = converted<std::int32_t>(neighbors.values(), neighbors.rows());
  model.agreement = measures(0, 0);
  model.recall = measures(0, 1);
  model.merges = static_cast<std::size_t>(measures(0, 2));
  model.names = saved_names(saved);
  return model;
}

void TopicModel::save(Result& result) && {
  result.arrays["topic"] = converted<float, std::int32_t>(topic, topic.size());
  result.arrays["neighbors"] = converted<float, std::int32_t>(neighbors.values(), neighbors.rows());
  result.arrays["measures"] = converted<float, double>(std::array{agreement, recall, static_cast<double>(merges)}, 1);
  for (const auto& [name, array] :
       {std::pair{"origin", &origin}, {"vectors", &vectors}, {"map", &map}, {"reduced", &reduced}, {"reach", &reach}}) {
    result.arrays[name] = std::move(*array);
  }
}

Labels nearest_centres(const Matrix& vectors, const Matrix& centres) {
  std::vector<std::int32_t> groups = indices(centres.rows());
  std::erase_if(groups, [&](std::int32_t group) { return dot(centres.row(group), centres.row(group)) == 0; });
  Labels nearest(vectors.rows(), -1);
  if (groups.empty()) return nearest;
  const Neighbors found = ExactIndex(rows_at(centres, groups)).search(vectors, 1);
  for (std::size_t i = 0; i < nearest.size(); ++i) nearest[i] = groups[found.index(i, 0)];
  return nearest;
}

Assignment assign(const TopicModel& model, const Matrix& vectors, const FitOptions& options, const Context& context) {
  const std::vector<std::int32_t> fitted = find_fitted(model.vectors, vectors);
  std::vector<std::int32_t> others = indices(vectors.rows());
  std::erase_if(others, [&](std::int32_t i) { return fitted[i] >= 0; });
  Neighbors near;
  Matrix places;
  Labels predicted;
  if (!others.empty()) {
    near = nearest_fitted(model, rows_at(vectors, others), context);
    places = umap_transform(model.map, near, map_layout(options), context);
    if (model.reduced.rows() > 0) {
      predicted = hdbscan_predict(model.reduced, {model.topic, model.reach},
                                  umap_transform(model.reduced, near, density_layout(options), context),
                                  density_clusters(options));
    }
  }
  Assignment result{.nearest = nearest_centres(vectors, centroids(model.vectors, model.topic)),
                    .map = Matrix(vectors.rows(), 2),
                    .strangers = others.size()};
  for (std::size_t i = 0, next = 0; i < vectors.rows(); ++i) {
    const bool is_fitted = fitted[i] >= 0;
    const std::size_t row = is_fitted ? fitted[i] : next++;
    const auto neighbors = is_fitted ? model.neighbors.row(row) : near.index.row(row);
    std::int32_t topic = is_fitted ? model.topic[row] : result.nearest[i];
    if (!is_fitted && !predicted.empty()) topic = predicted[row];
    const std::int32_t judged = topic < 0 ? result.nearest[i] : topic;
    const auto votes =
        std::ranges::count(neighbors, judged, [&](std::int32_t neighbor) { return model.topic[neighbor]; });
    result.topic.push_back(topic);
    result.confidence.push_back(judged < 0 ? 0 : static_cast<double>(votes) / static_cast<double>(neighbors.size()));
    std::ranges::copy(is_fitted ? model.map.row(row) : places.row(row), result.map.row(i).begin());
  }
  return result;
}

}  // namespace vl::topics
