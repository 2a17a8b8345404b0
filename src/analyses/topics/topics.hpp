#pragma once

#include <memory>

#include "analyses/analysis.hpp"

namespace vl {

/// What are the songs about, in which genres, and when?
[[nodiscard]] std::unique_ptr<Analysis> make_topics();

}  // namespace vl
