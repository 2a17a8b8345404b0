#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vl {

/// Numbers distinct strings in order of arrival. Open addressing over one buffer, since a node-based map would
/// spend most of its time allocating.
class WordIndex {
 public:
  static constexpr std::int32_t kAbsent = -1;

  WordIndex() : WordIndex(128) {}
  explicit WordIndex(std::size_t expected);

  std::int32_t add(std::string_view word);
  [[nodiscard]] std::int32_t find(std::string_view word) const { return slots_[locate(word)]; }
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::string_view operator[](std::size_t id) const {
    return {text_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }

 private:
  [[nodiscard]] std::size_t locate(std::string_view word) const;

  std::string text_;
  std::vector<std::size_t> starts_{0};
  std::vector<std::int32_t> slots_;
};

}  // namespace vl
