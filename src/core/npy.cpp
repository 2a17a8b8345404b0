#include "core/npy.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <cstring>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

constexpr std::string_view kMagic{"\x93NUMPY\x01\x00", 8};
constexpr std::string_view kLayout = "{'descr': '<f4', 'fortran_order': False, 'shape': (";
constexpr std::size_t kPreamble = kMagic.size() + sizeof(std::uint16_t);

}  // namespace

void write_npy(const Path& path, const Matrix& matrix) {
  auto header = fmt::format("{}{}, {}), }}", kLayout, matrix.rows(), matrix.columns());
  header.resize(round_up(kPreamble + header.size() + 1, 64) - kPreamble - 1, ' ');
  header += '\n';
  const auto length = static_cast<std::uint16_t>(header.size());
  write_file(path, {kMagic, bytes_of(std::span(&length, 1)), header, bytes_of(matrix.values())});
}

Matrix read_npy(const Path& path) {
  const MappedFile file(path);
  const std::string_view bytes = file.bytes();
  const auto refusal = [&] {
    return InputError(fmt::format("{} is not a whole two-dimensional float32 array", path.string()),
                      "Make the file again.");
  };
  if (bytes.size() < kPreamble || !bytes.starts_with(kMagic)) throw refusal();
  std::uint16_t length = 0;
  std::memcpy(&length, bytes.data() + kMagic.size(), sizeof length);
  const std::string_view header = bytes.substr(kPreamble, length);
  if (header.size() != length || !header.starts_with(kLayout)) throw refusal();

  const auto shape = split(header.substr(kLayout.size(), header.find(')') - kLayout.size()), ',');
  if (shape.size() != 2) throw refusal();
  const auto rows = parse_number<std::uint32_t>(trim(shape[0]));
  const auto columns = parse_number<std::uint16_t>(trim(shape[1]));
  const std::string_view data = bytes.substr(kPreamble + length);
  if (!rows || !columns || data.size() != sizeof(float) * *rows * *columns) throw refusal();
  Matrix matrix(*rows, *columns);
  data.copy(reinterpret_cast<char*>(matrix.data()), data.size());
  return matrix;
}

}  // namespace vl
