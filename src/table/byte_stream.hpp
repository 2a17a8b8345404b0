#pragma once

#include <functional>
#include <string>

#include "core/files.hpp"

namespace vl {

/// Appends up to `wanted` more bytes to `buffer`, and returns false once there are none left.
using ByteStream = std::function<bool(std::string& buffer, std::size_t wanted)>;

/// Reads a file a piece at a time, unpacking it if its name ends in .gz or .zst.
[[nodiscard]] ByteStream open_stream(const Path& path);
[[nodiscard]] ByteStream stream_of(std::string bytes);
[[nodiscard]] bool is_compressed(const Path& path);

}  // namespace vl
