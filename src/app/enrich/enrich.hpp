#pragma once

#include <span>
#include <string>

#include "core/context.hpp"
#include "core/fields.hpp"
#include "study/study.hpp"

namespace vl {

struct EnrichOptions {
  std::string from;
  std::string url;
  double pause = 0.3;
  bool refresh = false;
};

void describe(Fields& fields, EnrichOptions& options);

/// Asks the service about each song that lacks what it knows, and returns a summary. If it stops early, what it has
/// fetched is kept before the error is thrown.
std::string enrich(Study& study, EnrichOptions options, std::span<const std::string> conditions,
                   const Context& context);

}  // namespace vl
