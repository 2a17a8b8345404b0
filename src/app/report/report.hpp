#pragma once

#include <string>

#include "app/options.hpp"
#include "study/study.hpp"
#include "table/table.hpp"

namespace vl {

/// One HTML file that needs nothing else, from a run's saved results. Songs in `placed` are starred on the map.
[[nodiscard]] std::string render_report(const Study& study, const RunOptions& options, const Table& placed = {});

[[nodiscard]] Path report_file(const Study& study, const std::string& run);
Path write_report(const Study& study, const RunOptions& options);

/// Writes again every report that the study has, so that none shows outdated results as current.
void refresh_reports(const Study& study);

}  // namespace vl
