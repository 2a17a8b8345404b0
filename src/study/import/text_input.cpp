#include "study/import/text_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "study/import/readers.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t kLargestConversion = 512 << 20;

}  // namespace

TextInput::TextInput(const Source& source, const std::string& encoding)
    : name_(source.name == "-" ? "standard input" : source.name),
      stream_(source.bytes ? stream_of(*source.bytes) : open_stream(source.path)),
      piece_(is_compressed(source.path) ? kLongestRecord : std::min(kLongestRecord, source.size() + 1)) {
  if (!encoding.empty()) {
    std::string bytes;
    while (bytes.size() <= kLargestConversion && stream_(bytes, piece_)) {
    }
    try {
      stream_ = stream_of(to_utf8(bytes, encoding));
    } catch (const InputError& error) {
      throw EncodingError(fmt::format("cannot read {}: {}", name_, error.what()), error.remedy());
    }
  }
  if (peek(kByteOrderMark.size()).starts_with(kByteOrderMark)) skip(kByteOrderMark.size());
}

std::string_view TextInput::peek(std::size_t wanted) {
  while (end_ - start_ < wanted && !exhausted_) {
    buffer_.erase(0, start_);
    end_ -= std::exchange(start_, 0);
    exhausted_ = !stream_(buffer_, piece_);
    check_new_text();
  }
  return std::string_view(buffer_).substr(start_, end_ - start_);
}

void TextInput::check_new_text() {
  const std::string_view fresh = std::string_view(buffer_).substr(end_);
  const std::size_t invalid = std::min(fresh.size(), find_invalid_utf8(fresh));
  const std::size_t null = fresh.find('\0');
  if (null == std::string_view::npos && fresh.size() - invalid < (exhausted_ ? 1 : 4)) {
    end_ += invalid;
    return;
  }
  const std::string_view before = std::string_view(buffer_).substr(start_, end_ - start_ + std::min(invalid, null));
  throw EncodingError(
      fmt::format("{} is not UTF-8 text ({}line {})", name_, null < invalid ? "there is a null byte on " : "",
                  line_ + std::ranges::count(before, '\n')),
      "Name its encoding, as in --encoding windows-1252 (Excel's CSV in western Europe and the Americas) "
      "or --encoding utf-16 (Excel's Unicode text), or save it as UTF-8.");
}

void TextInput::skip(std::size_t bytes) {
  line_ += std::ranges::count(std::string_view(buffer_).substr(start_, bytes), '\n');
  start_ += bytes;
}

std::optional<std::string_view> TextInput::next_line() {
  const std::string_view text = peek(kLongestRecord + 1);
  if (text.empty()) return std::nullopt;
  std::string_view line = text.substr(0, text.find('\n'));
  line = line.substr(0, line.find('\r'));
  if (line.size() > kLongestRecord) refuse_length();
  skip(std::min(text.size(), line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1)));
  return line;
}

void TextInput::refuse_length() const {
  throw InputError(fmt::format("{} has a row of over {} MB at line {}", name_, kLongestRecord >> 20, line_),
                   "Look there for a quote that is never closed, or remove the row.");
}

}  // namespace vl
