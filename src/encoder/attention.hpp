#pragma once

#include <cstddef>

namespace vl {

/// Self-attention within one text. Each row of `projections` holds a token's query, key and value, each `hidden`
/// wide; `mixed` gets one row of `hidden` per token.
void attend(const float* projections, std::size_t tokens, std::size_t heads, std::size_t hidden, float* mixed);

/// The same, in 16-bit integers where that is quicker. Its error is far below that of the 8-bit layers around it.
void attend_roughly(const float* projections, std::size_t tokens, std::size_t heads, std::size_t hidden, float* mixed);

}  // namespace vl
