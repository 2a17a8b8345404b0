#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "text/words.hpp"

namespace vl {

/// A MinHash of a text's runs of three words. The share of equal entries estimates two texts' Jaccard similarity.
using Sketch = std::array<std::uint16_t, 96>;

[[nodiscard]] Sketch sketch_of(const Words& words);

/// Groups texts that share about two fifths or more of their runs, directly or through others. Returns each text's
/// group as the lowest index in it. Takes n log n time.
[[nodiscard]] std::vector<std::int32_t> find_families(std::span<const Sketch> sketches);

}  // namespace vl
