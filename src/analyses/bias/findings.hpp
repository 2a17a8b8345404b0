#pragma once

#include "analyses/bias/scores.hpp"

namespace vl::bias {

/// The tables, figures and findings.
void describe_scores(std::span<const Measured> groups, const WordSets& sets, const Options& options, Result& result);

/// The table bias.lines.
[[nodiscard]] Table example_lines(const Corpus& corpus, std::span<const Measured> groups, const WordSets& sets,
                                  const WordCorpus& texts);

}  // namespace vl::bias
