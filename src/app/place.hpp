#pragma once

#include <span>
#include <string>

#include "app/options.hpp"
#include "study/import/source.hpp"

namespace vl {

/// A row for each row of the inputs, in order, with its place in every saved result that can give one. The study is
/// not changed.
[[nodiscard]] Table place_songs(const Study& study, std::span<const std::string> inputs,
                                const ImportOptions& import_options, const RunOptions& options, const Context& context);

}  // namespace vl
