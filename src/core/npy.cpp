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
constexpr std::string_view kDoubleLayout = "{'descr': '<f8', 'fortran_order': False, 'shape': (";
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
    return InputError(fmt::format("{} is not a whole two-dimensional array of floats", path.string()),
                      "Make it again, as with numpy.save(path, numpy.ascontiguousarray(vectors, \"float32\")).");
  };
  if (bytes.size() < kPreamble || !bytes.starts_with(kMagic)) throw refusal();
  std::uint16_t length = 0;
  std::memcpy(&length, bytes.data() + kMagic.size(), sizeof length);
  const std::string_view header = bytes.substr(kPreamble, length);
  const std::size_t width = header.starts_with(kDoubleLayout) ? sizeof(double) : sizeof(float);
  if (header.size() != length || (width == sizeof(float) && !header.starts_with(kLayout))) throw refusal();

  const auto shape = split(header.substr(kLayout.size(), header.find(')') - kLayout.size()), ',');
  if (shape.size() != 2) throw refusal();
  const auto rows = parse_number<std::uint32_t>(trim(shape[0]));
  const auto columns = parse_number<std::uint32_t>(trim(shape[1]));
  const std::string_view data = bytes.substr(kPreamble + length);
  if (!rows || !columns || *columns > 1 << 24 || data.size() != width * *rows * *columns) throw refusal();
  Matrix matrix(*rows, *columns);
  if (width == sizeof(float)) data.copy(reinterpret_cast<char*>(matrix.data()), data.size());
  for (std::size_t i = 0; width == sizeof(double) && i < matrix.values().size(); ++i) {
    double value = 0;
    std::memcpy(&value, &data[i * width], width);
    matrix.values()[i] = static_cast<float>(value);
  }
  return matrix;
}

}  // namespace vl
