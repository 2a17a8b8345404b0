#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

namespace vl {

using Path = std::filesystem::path;

/// An open file descriptor.
class File {
 public:
  /// `flags` are those of open(2).
  File(Path path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  void write(std::string_view bytes) const;
  [[nodiscard]] std::string read(std::size_t offset, std::size_t size) const;
  void sync() const;

 private:
  Path path_;
  int descriptor_;
};

/// A whole file, mapped for reading. Copies share the mapping.
class MappedFile {
 public:
  MappedFile() = default;
  explicit MappedFile(const Path& path);
  [[nodiscard]] std::string_view bytes() const { return {data_.get(), size_}; }

 private:
  std::shared_ptr<const char> data_;
  std::size_t size_ = 0;
};

/// An advisory lock, held until destruction or the death of the process.
class FileLock {
 public:
  /// Waits for the lock. The file is made if needed.
  explicit FileLock(const Path& path);
  [[nodiscard]] static bool is_held(const Path& path);

 private:
  File file_;
};

/// Reads to the end, so pipes work too.
[[nodiscard]] std::string read_file(const Path& path);

/// Writes, syncs, then renames: readers see the old file or the whole new one.
void write_file(const Path& path, std::initializer_list<std::string_view> parts);

/// Throws InputError, before any long work, if `output` has no folder, is one, or is `input` itself.
void check_output(const Path& output, const Path& input = {});

/// The value of an environment variable, or an empty string.
[[nodiscard]] std::string environment_variable(const char* name);

}  // namespace vl
