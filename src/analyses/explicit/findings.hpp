#pragma once

#include "analyses/explicit/grid.hpp"

namespace vl::explicitness {

/// The table of metrics, the curves, and what they show. `all` starts with the default model and the lexicon.
void compare_models(std::span<const Opinions> all, const Labelled& labelled, const Labels& unit, std::uint64_t seed,
                    Result& result);

/// The tables and figures of genres and of words.
void describe_genres(const Corpus& corpus, const Labelled& labelled, const Labels& unit, const Classes& predicted,
                     Result& result);
void describe_words(const Corpus& corpus, const Labelled& labelled, Result& result);

}  // namespace vl::explicitness
