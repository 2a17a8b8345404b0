#include "encoder/safetensors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/base.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace vl {
namespace {

std::size_t element_size(const std::string& type) {
  if (type == "F32") return 4;
  return type == "F16" || type == "BF16" ? 2 : 0;
}

template <class Half>
void widen(const char* from, std::span<float> out) {
  for (float& value : out) {
    std::uint16_t bits = 0;  // The format promises no alignment.
    std::memcpy(&bits, from, sizeof bits);
    value = hwy::ConvertScalarTo<float>(hwy::BitCastScalar<Half>(bits));
    from += sizeof bits;
  }
}

}  // namespace

void Tensor::read(std::size_t row, std::span<float> out) const {
  const char* from = bytes.data() + row * columns * element_size(type);
  if (type == "F32") {
    std::memcpy(out.data(), from, out.size_bytes());
  } else if (type == "F16") {
    widen<hwy::float16_t>(from, out);
  } else {
    widen<hwy::bfloat16_t>(from, out);
  }
}

Matrix Tensor::matrix() const {
  Matrix values(rows, columns);
  read(0, values.values());
  return values;
}

void Safetensors::refuse(const std::string& reason) const {
  throw InputError(fmt::format("cannot use the weights in {}: {}", path_.string(), reason),
                   fmt::format("If the file is damaged, delete {} and download it again.", canonical(path_).string()));
}

Safetensors::Safetensors(const Path& path) : path_(path), file_(path) {
  std::string_view bytes = file_.bytes();
  std::uint64_t header_size = 0;
  if (bytes.size() < sizeof header_size) refuse("the file is cut short");
  std::memcpy(&header_size, bytes.data(), sizeof header_size);
  bytes.remove_prefix(sizeof header_size);
  if (header_size > bytes.size()) refuse("it is not a whole safetensors file");
  const std::string_view data = bytes.substr(header_size);
  try {
    const auto header = nlohmann::json::parse(bytes.substr(0, header_size));
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") continue;
      const std::size_t begin = entry.at("data_offsets").at(0);
      const std::size_t end = entry.at("data_offsets").at(1);
      if (begin > end || end > data.size()) refuse("the file is cut short");
      entries_[name] = {
          .type = entry.at("dtype"), .shape = entry.at("shape"), .bytes = data.substr(begin, end - begin)};
    }
  } catch (const nlohmann::json::exception&) {
    refuse("its header cannot be read");
  }
}

Tensor Safetensors::tensor(const std::string& name, std::size_t rows, std::size_t columns) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) refuse("there is no tensor " + name);
  const Entry& entry = found->second;
  const std::size_t size = element_size(entry.type);
  if (size == 0) refuse(fmt::format("{} has the type {}", name, entry.type));
  const std::size_t stored_rows = columns == 0 ? 0 : entry.bytes.size() / size / columns;
  const bool fits =
      entry.shape == std::vector{stored_rows, columns} || (rows == 1 && entry.shape == std::vector{columns});
  if (!fits || stored_rows == 0 || (rows != kAnyRows && rows != stored_rows)) {
    refuse(fmt::format("{} has the shape {}, where config.json implies {} by {}", name, entry.shape,
                       rows == kAnyRows ? "any" : std::to_string(rows), columns));
  }
  return {.file = file_, .bytes = entry.bytes, .type = entry.type, .rows = stored_rows, .columns = columns};
}

}  // namespace vl
