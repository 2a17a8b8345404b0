#pragma once

#include <string>

#include "app/options.hpp"
#include "study/study.hpp"
#include "table/table.hpp"

namespace vl {

struct ReportContents {
  /// Songs to star on the map.
  Table placed;
  bool quotes_lyrics = true;
};

/// One HTML file that needs nothing else, from a run's saved results.
[[nodiscard]] std::string render_report(const Study& study, const RunOptions& options,
                                        const ReportContents& contents = {});

/// The JavaScript that draws tables and figures, here and in the web app.
[[nodiscard]] std::string viewer_script();

[[nodiscard]] Path report_file(const Study& study, const std::string& run);
Path write_report(const Study& study, const RunOptions& options);

/// Writes again every report that the study has, so that none shows outdated results as current.
void refresh_reports(const Study& study);

}  // namespace vl
