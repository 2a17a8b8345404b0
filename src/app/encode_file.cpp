#include "app/encode_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include "core/error.hpp"
#include "core/npy.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "encoder/tokenizer/tokenizer.hpp"

namespace vl {
namespace {

std::vector<std::string> read_texts(const Path& input) {
  const std::string file = read_file(input == "-" ? "/dev/stdin" : input);
  std::vector<std::string> texts;
  simdjson::dom::parser parser;
  std::size_t number = 0;
  for (const std::string_view line : split(file, '\n')) {
    ++number;
    if (trim(line).empty()) continue;
    std::string_view text;
    if (parser.parse(line.data(), line.size()).get(text) != simdjson::SUCCESS) {
      throw InputError(fmt::format("line {} of {} is not a JSON string in UTF-8", number, input.string()),
                       "Write each text on one line, in double quotes, with \\n for its line breaks.");
    }
    texts.emplace_back(text);
  }
  return texts;
}

}  // namespace

std::size_t encode_file(const Path& input, const Path& output, const EncoderOptions& options, bool tokens_only,
                        const Context& context) {
  const std::vector<std::string> texts = read_texts(input);
  check_output(output, input);
  const Encoder encoder(options, context);
  if (tokens_only) {
    const auto line_for = [&](std::size_t i) {
      std::vector<TokenId> ids;
      encoder.tokenizer().encode(encoder.model().prefix + texts[i], encoder.model().max_tokens, ids);
      return fmt::format("{}\n", ids);
    };
    write_file(output, {join(parallel_map(texts.size(), line_for, 64), "")});
  } else {
    Progress progress(context, "Embedding", texts.size());
    write_npy(output, encoder.encode(std::vector<std::string_view>(texts.begin(), texts.end()), &progress));
  }
  return texts.size();
}

}  // namespace vl
