#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/digest.hpp"
#include "core/fields.hpp"
#include "core/files.hpp"

namespace vl {

struct ImportOptions {
  std::vector<std::string> column;
  std::string encoding;
  std::string sheet;
};

void describe(Fields& fields, ImportOptions& options);

/// One file to read.
struct Source {
  /// As the user would name it; "-" is standard input.
  std::string name;
  /// Absolute, so that a later import from another folder knows the file again. Empty for a stream.
  Path path;
  /// The input that led to it: the file itself, or a folder above it.
  std::string input;
  /// The folder that holds it, directly under the input; empty when there is none.
  std::string subfolder;
  /// What a stream gave, since it cannot be read twice.
  std::shared_ptr<const std::string> bytes;

  [[nodiscard]] bool is_in_folder() const { return name != input; }
  /// Without .gz or .zst.
  [[nodiscard]] Path plain_name() const;
  /// In lower case.
  [[nodiscard]] std::string extension() const;
  [[nodiscard]] std::size_t size() const { return bytes ? bytes->size() : file_size(path); }
  /// Covers all that decides its rows.
  [[nodiscard]] Digest digest(const ImportOptions& options) const;
};

/// The files that `inputs` name, with folders searched in order of name. Hidden files, studies, and files of other
/// kinds are passed over.
[[nodiscard]] std::vector<Source> find_sources(std::span<const std::string> inputs, const Context& context);

}  // namespace vl
