#include "core/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <array>

namespace vl {

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

Digest digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {.high = hash.high64, .low = hash.low64};
}

std::uint64_t quick_hash(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

Hasher& Hasher::add(std::string_view bytes) {
  const std::array chain{state_, digest_of(bytes)};
  state_ = digest_of(bytes_of(std::span<const Digest>(chain)));
  return *this;
}

Hasher& Hasher::add(std::uint64_t number) { return add(bytes_of(std::span(&number, 1))); }

}  // namespace vl
