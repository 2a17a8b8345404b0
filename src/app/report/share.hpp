#pragma once

#include "app/options.hpp"

namespace vl {

/// Writes the run's folder `share`: its report, tables and settings, with no lyrics and no paths. Returns the folder.
Path write_share(const Study& study, const RunOptions& options);

}  // namespace vl
