#include "core/random.hpp"

#include <cmath>
#include <numbers>

#include "core/digest.hpp"

namespace vl {

Random::Random(std::uint64_t seed, std::string_view purpose, std::uint64_t index)
    : state_(Hasher().add(seed).add(purpose).add(index).digest().low) {}

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

}  // namespace vl
