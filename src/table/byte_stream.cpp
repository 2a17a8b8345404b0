#include "table/byte_stream.hpp"

#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>

#include <cstdint>
#include <memory>

#include "core/strings.hpp"
#include "table/arrow_status.hpp"

namespace vl {
namespace {

arrow::Compression::type compression_of(const Path& path) {
  const std::string extension = ascii_lower(path.extension().string());
  if (extension == ".gz") return arrow::Compression::GZIP;
  return extension == ".zst" || extension == ".zstd" ? arrow::Compression::ZSTD : arrow::Compression::UNCOMPRESSED;
}

}  // namespace

bool is_compressed(const Path& path) { return compression_of(path) != arrow::Compression::UNCOMPRESSED; }

ByteStream open_stream(const Path& path) {
  std::shared_ptr<arrow::io::InputStream> input = check_read(arrow::io::ReadableFile::Open(path), path);
  std::shared_ptr<arrow::util::Codec> codec;
  if (is_compressed(path)) {
    codec = check_read(arrow::util::Codec::Create(compression_of(path)), path);
    input = check_read(arrow::io::CompressedInputStream::Make(codec.get(), input), path);
  }
  return [codec, input, path](std::string& buffer, std::size_t wanted) {
    const std::size_t size = buffer.size();
    buffer.resize(size + wanted);
    buffer.resize(size + check_read(input->Read(static_cast<std::int64_t>(wanted), buffer.data() + size), path));
    return buffer.size() > size;
  };
}

ByteStream stream_of(std::string bytes) {
  return [all = std::make_shared<std::string>(std::move(bytes)), at = std::size_t{0}](std::string& buffer,
                                                                                      std::size_t wanted) mutable {
    const std::string_view piece = std::string_view(*all).substr(at, wanted);
    buffer += piece;
    at += piece.size();
    return !piece.empty();
  };
}

}  // namespace vl
