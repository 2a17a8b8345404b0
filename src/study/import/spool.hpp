#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"
#include "study/import/row.hpp"

namespace vl {

/// A row with what cleaning made of it.
struct CleanRow {
  Row row;
  Lyrics lyrics;
  std::string detected_language;
};

/// Keeps rows on disk while an import runs, so that memory does not grow with their text.
class Spool {
 public:
  explicit Spool(const Path& path);

  /// The bytes for `append`. Threads can make them side by side.
  [[nodiscard]] static std::string pack(const CleanRow& row);
  void append(const std::vector<std::string>& packed);
  [[nodiscard]] CleanRow operator[](std::size_t index) const;

 private:
  File file_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace vl
