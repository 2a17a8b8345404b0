#pragma once

#include "core/context.hpp"
#include "core/files.hpp"
#include "encoder/encoder.hpp"

namespace vl {

/// Reads one JSON string a line, and writes their vectors as a .npy file or, with `tokens_only`, their token ids as
/// one JSON array a line. Returns the number of texts.
std::size_t encode_file(const Path& input, const Path& output, const EncoderOptions& options, bool tokens_only,
                        const Context& context);

}  // namespace vl
