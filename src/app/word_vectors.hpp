#pragma once

#include "app/options.hpp"

namespace vl {

/// Writes the vectors that `bias` trained for a group, in word2vec's text or binary format. Returns how many.
std::size_t export_word_vectors(const Study& study, const std::string& run, const std::string& group,
                                const Path& output);

}  // namespace vl
