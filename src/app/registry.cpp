#include "app/registry.hpp"

#include <fmt/format.h>

#include "analyses/bias/bias.hpp"
#include "analyses/communities/communities.hpp"
#include "analyses/drift/drift.hpp"
#include "analyses/explicit/explicit.hpp"
#include "analyses/overview/overview.hpp"
#include "analyses/topics/topics.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"

namespace vl {

std::vector<std::unique_ptr<Analysis>> all_analyses() {
  std::vector<std::unique_ptr<Analysis>> all;
  for (const auto make : {make_overview, make_communities, make_topics, make_bias, make_explicit, make_drift})
    all.push_back(make());
  return all;
}

std::vector<std::string> analysis_names() {
  std::vector<std::string> names;
  for (const auto& analysis : all_analyses()) names.push_back(analysis->info().name);
  return names;
}

std::unique_ptr<Analysis> make_analysis(const std::string& name) {
  for (auto& analysis : all_analyses()) {
    if (analysis->info().name == name) return std::move(analysis);
  }
  const auto names = analysis_names();
  throw InputError(fmt::format("there is no analysis \"{}\"", name),
                   fmt::format("{}The analyses are {}.", suggestion(name, names), join(names, ", ")));
}

}  // namespace vl
