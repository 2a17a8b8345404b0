#pragma once

#include <string>

#include "app/options.hpp"

namespace vl {

struct SearchOptions {
  bool exact = false;
  int limit = 0;
};

void describe(Fields& fields, SearchOptions& options);

/// By meaning: the nearest songs, each with its nearest line. Exact: every line that holds the words, in context.
[[nodiscard]] Table search_songs(const Study& study, const std::string& query, const SearchOptions& search,
                                 const RunOptions& options, const Context& context);

}  // namespace vl
