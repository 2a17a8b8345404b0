#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/matrix.hpp"

namespace vl {

/// A tensor in a mapped file, seen as rows. It keeps the file mapped.
struct Tensor {
  MappedFile file;
  std::string_view bytes;
  std::string type;
  std::size_t rows = 0;
  std::size_t columns = 0;

  /// Widens `out.size()` values, from the start of `row`, to float.
  void read(std::size_t row, std::span<float> out) const;
  [[nodiscard]] Matrix matrix() const;
};

class Safetensors {
 public:
  static constexpr std::size_t kAnyRows = 0;

  explicit Safetensors(const Path& path);

  [[nodiscard]] bool contains(const std::string& name) const { return entries_.contains(name); }
  /// Throws InputError unless the tensor is there, with this shape and a floating type. A vector has one row.
  [[nodiscard]] Tensor tensor(const std::string& name, std::size_t rows, std::size_t columns) const;

 private:
  struct Entry {
    std::string type;
    std::vector<std::size_t> shape;
    std::string_view bytes;
  };
  [[noreturn]] void refuse(const std::string& reason) const;

  Path path_;
  MappedFile file_;
  std::map<std::string, Entry> entries_;
};

}  // namespace vl
