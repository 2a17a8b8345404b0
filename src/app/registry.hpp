#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analyses/analysis.hpp"

namespace vl {

/// Every analysis, with default options, in the order in which they run.
[[nodiscard]] std::vector<std::unique_ptr<Analysis>> all_analyses();
[[nodiscard]] std::vector<std::string> analysis_names();
/// Throws InputError for an unknown name.
[[nodiscard]] std::unique_ptr<Analysis> make_analysis(const std::string& name);

}  // namespace vl
