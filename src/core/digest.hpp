#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace vl {

/// 128 bits of XXH3. Names content in caches; it is no defence against forgery.
struct Digest {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  [[nodiscard]] std::string hex() const;
  auto operator<=>(const Digest&) const = default;
};

struct DigestHash {
  std::size_t operator()(const Digest& digest) const { return digest.low; }
};

[[nodiscard]] Digest digest_of(std::string_view bytes);

/// 64 bits, for hash tables.
[[nodiscard]] std::uint64_t quick_hash(std::string_view bytes);

template <class T>
[[nodiscard]] std::string_view bytes_of(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Digests a sequence of parts; ("ab", "c") and ("a", "bc") differ.
class Hasher {
 public:
  Hasher& add(std::string_view bytes);
  Hasher& add(std::uint64_t number);
  [[nodiscard]] Digest digest() const { return state_; }

 private:
  Digest state_;
};

}  // namespace vl
