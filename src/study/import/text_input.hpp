#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "study/import/source.hpp"
#include "table/byte_stream.hpp"

namespace vl {

/// A file's bytes are not text in the encoding assumed. Unlike other faults of a file, an option mends it.
class EncodingError : public InputError {
 public:
  using InputError::InputError;
};

/// A window that moves over a source's text, which it checks to be UTF-8.
class TextInput {
 public:
  TextInput(const Source& source, const std::string& encoding);

  /// At least `wanted` bytes from the current place, or all that are left. Valid until the next call of `peek`.
  [[nodiscard]] std::string_view peek(std::size_t wanted);
  void skip(std::size_t bytes);
  /// The next line, without its ending.
  [[nodiscard]] std::optional<std::string_view> next_line();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Of the current place, from 1.
  [[nodiscard]] std::size_t line() const { return line_; }
  [[noreturn]] void refuse_length() const;

 private:
  void check_new_text();

  std::string name_;
  ByteStream stream_;
  std::size_t piece_;
  std::string buffer_;
  std::size_t start_ = 0;
  /// The end of the checked text. A character cut in two may follow.
  std::size_t end_ = 0;
  std::size_t line_ = 1;
  bool exhausted_ = false;
};

}  // namespace vl
