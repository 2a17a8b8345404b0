#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <random>
#include <system_error>

#include "core/error.hpp"

namespace vl {
namespace {

[[noreturn]] void fail(std::string_view action, const Path& path) {
  const int code = errno;
  const auto message = fmt::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(code));
  if (code == ENOENT || code == ENOTDIR || code == EISDIR) throw InputError(message, "Check the path.");
  if (code == ENOSPC || code == EDQUOT || code == EFBIG) throw Error(message, "Free some disk space and try again.");
  throw Error(message, "Check the permissions of the file and its folder.");
}

std::size_t size_of(const File& file, const Path& path) {
  struct stat status{};
  if (::fstat(file.descriptor(), &status) != 0) fail("read", path);
  return status.st_size;
}

}  // namespace

File::File(Path path, int flags) : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail("open", path_);
}

File::~File() { ::close(descriptor_); }

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write", path_);
    if (written > 0) bytes.remove_prefix(written);
  }
}

std::string File::read(std::size_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  if (::pread(descriptor_, bytes.data(), size, static_cast<off_t>(offset)) != std::ssize(bytes)) fail("read", path_);
  return bytes;
}

void File::sync() const {
  if (::fsync(descriptor_) != 0) fail("write", path_);
}

MappedFile::MappedFile(const Path& path) {
  const File file(path, O_RDONLY);
  size_ = size_of(file, path);
  if (size_ == 0) return;
  void* start = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, file.descriptor(), 0);
  if (start == MAP_FAILED) fail("read", path);
  data_.reset(static_cast<const char*>(start), [start, size = size_](const char*) { ::munmap(start, size); });
}

FileLock::FileLock(const Path& path) : file_(path, O_RDWR | O_CREAT) {
  while (::flock(file_.descriptor(), LOCK_EX) != 0) {
    if (errno != EINTR) fail("lock", path);
  }
}

bool FileLock::is_held(const Path& path) {
  return exists(path) && ::flock(File(path, O_RDWR).descriptor(), LOCK_EX | LOCK_NB) != 0;
}

std::string read_file(const Path& path) {
  const File file(path, O_RDONLY);
  std::string bytes(size_of(file, path) + 1, '\0');
  std::size_t size = 0;
  for (;;) {
    if (size == bytes.size()) bytes.resize(2 * size + 4096);
    const auto count = ::read(file.descriptor(), bytes.data() + size, bytes.size() - size);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail("read", path);
    if (count > 0) size += count;
  }
  bytes.resize(size);
  return bytes;
}

void write_file(const Path& path, std::initializer_list<std::string_view> parts) {
  // Process ids would collide between machines that share a disk.
  const Path partial = fmt::format("{}.{:08x}.partial", path.string(), std::random_device()());
  try {
    const File file(partial, O_WRONLY | O_CREAT | O_EXCL);
    for (const std::string_view part : parts) file.write(part);
    file.sync();
    if (::rename(partial.c_str(), path.c_str()) != 0) fail("write", path);
  } catch (...) {
    ::unlink(partial.c_str());
    throw;
  }
}

void check_output(const Path& output, const Path& input) {
  std::error_code absent;
  const char* problem = nullptr;
  if (output.empty() || !is_directory(absolute(output).parent_path())) problem = "its folder does not exist";
  if (exists(output) && !is_regular_file(output)) problem = "it is not a plain file";
  if (equivalent(output, input, absent)) problem = "it is the input";
  if (problem != nullptr)
    throw InputError(fmt::format("cannot write {}: {}", output.string(), problem), "Give another path.");
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace vl
