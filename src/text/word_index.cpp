#include "text/word_index.hpp"

#include <bit>

#include "core/digest.hpp"

namespace vl {

WordIndex::WordIndex(std::size_t expected) : slots_(std::bit_ceil(2 * expected + 2), kAbsent) {}

std::size_t WordIndex::locate(std::string_view word) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = quick_hash(word) & mask;
  while (slots_[at] != kAbsent && (*this)[slots_[at]] != word) at = (at + 1) & mask;
  return at;
}

std::int32_t WordIndex::add(std::string_view word) {
  std::int32_t& slot = slots_[locate(word)];
  if (slot != kAbsent) return slot;
  const auto id = slot = static_cast<std::int32_t>(size());
  text_ += word;
  starts_.push_back(text_.size());
  if (2 * size() >= slots_.size()) {
    slots_.assign(2 * slots_.size(), kAbsent);
    for (std::int32_t known = 0; known <= id; ++known) slots_[locate((*this)[known])] = known;
  }
  return id;
}

}  // namespace vl
