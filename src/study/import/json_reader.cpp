#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/strings.hpp"
#include "study/import/json_songs.hpp"
#include "study/import/text_input.hpp"

namespace vl {
namespace {

constexpr std::size_t kDeepestNesting = 64;
constexpr std::size_t kLargestDocument = 1U << 30;

std::size_t non_number_length(std::string_view text) {
  for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
    if (text.starts_with(word)) return word.size();
  }
  return 0;
}

/// simdjson does not say where a fault is, so a slower parser looks again.
std::string fault_in(std::string_view text) {
  try {
    const auto unused = nlohmann::json::parse(text, [](auto&&...) { return false; });
    return "a number is out of range";
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    const std::size_t start = message.find("] ") + 2;
    return std::string(message.substr(start, message.find("; last read") - start));
  }
}

/// Mends what hand editing and Python leave in JSON: stray backslashes and raw line breaks in strings, commas
/// before a closing bracket, and NaN.
std::string mended(std::string_view text) {
  std::string result;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    const std::string_view rest = text.substr(at + 1);
    if (in_string && byte == '\\') {
      const bool escape = !rest.empty() && std::string_view("\"\\/bfnrtu").find(rest.front()) != std::string_view::npos;
      if (escape) result.append({byte, text[++at]});
    } else if (in_string && static_cast<unsigned char>(byte) < ' ') {
      result += fmt::format("\\u{:04x}", static_cast<int>(byte));
    } else if (const std::size_t length = in_string ? 0 : non_number_length(text.substr(at)); length > 0) {
      result += "null";
      at += length - 1;
    } else if (in_string || byte != ',' ||
               !(trim(rest.substr(0, 200)).starts_with(']') || trim(rest.substr(0, 200)).starts_with('}'))) {
      in_string = in_string != (byte == '"');
      result += byte;
    }
  }
  return result;
}

class Documents {
 public:
  Documents(const TextInput& input, const Columns& columns, const RecordSink& sink)
      : input_(&input), columns_(&columns), sink_(&sink) {
    if (parser_.allocate(4096, kDeepestNesting + 1) != simdjson::SUCCESS) throw std::bad_alloc();
  }

  /// Passes on the document's songs, and returns their number. Nothing is returned if it is not JSON.
  std::optional<std::size_t> read(std::string_view text) {
    simdjson::dom::element root;
    const simdjson::error_code error = parser_.parse(text.data(), text.size()).get(root);
    if (error == simdjson::DEPTH_ERROR) {
      throw InputError(fmt::format("{} nests more than {} levels deep", input_->name(), kDeepestNesting),
                       "Give the songs as an array of objects.");
    }
    const bool is_mended = error != simdjson::SUCCESS;
    if (is_mended && parser_.parse(mended(text)).get(root) != simdjson::SUCCESS) return std::nullopt;
    std::size_t songs = 0;
    find_json_songs(root, *columns_, [&](Record record) {
      if (is_mended && songs == 0)
        record.note = "the JSON had stray backslashes, line breaks, commas or NaN, which were mended";
      ++songs;
      (*sink_)(std::move(record));
    });
    return songs;
  }

  [[nodiscard]] bool is_document(std::string_view text) {
    return parser_.parse(text.data(), text.size()).error() == simdjson::SUCCESS;
  }

 private:
  const TextInput* input_;
  const Columns* columns_;
  const RecordSink* sink_;
  simdjson::dom::parser parser_;
};

void read_lines(TextInput& input, Documents& documents, const RecordSink& sink) {
  for (std::size_t number = input.line(); const auto line = input.next_line(); number = input.line()) {
    if (trim(*line).empty()) continue;
    const auto songs = documents.read(*line);
    if (songs.value_or(0) > 0) continue;
    sink({.values = {std::string(*line)},
          .note = fmt::format("line {}: {}", number, songs ? "it holds no song" : "it is not valid JSON"),
          .set_aside = true});
  }
}

}  // namespace

void read_json(TextInput& input, const Columns& columns, const RecordSink& sink) {
  Documents documents(input, columns, sink);
  // In JSON Lines, each line is a whole object, though any one may be damaged.
  const std::string_view start = trim(input.peek(kLongestRecord));
  const std::string_view first = trim(start.substr(0, start.find_first_of("\r\n")));
  const std::string_view rest = trim(start.substr(first.size()));
  const bool next_is_object = first.starts_with('{') && rest.starts_with('{');
  if (next_is_object || (!rest.empty() && first.ends_with('}') && documents.is_document(first))) {
    read_lines(input, documents, sink);
    return;
  }
  const std::string_view text = input.peek(kLargestDocument + 1);
  if (text.size() > kLargestDocument) {
    throw InputError(fmt::format("{} is one JSON document of over 1 GB", input.name()),
                     "Save it as JSON Lines, which has no limit.");
  }
  if (!trim(text).empty() && !documents.read(text)) {
    throw InputError(fmt::format("{} is not valid JSON ({})", input.name(), fault_in(text)),
                     "Remove anything around the data, such as comments, or get the file again if it is cut short.");
  }
}

}  // namespace vl
