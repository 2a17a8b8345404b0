#include <utility>

#include "core/strings.hpp"
#include "study/import/readers.hpp"
#include "study/import/text_input.hpp"

namespace vl {
namespace {

enum Cell : std::uint8_t { kId, kTitle, kArtist, kLyrics, kTagging };

class Document {
 public:
  explicit Document(std::string id) { values_[kId] = std::move(id); }

  void add_comment(std::string_view key, std::string_view value) {
    if (key == "title") values_[kTitle] = value;
    if (key == "artist") values_[kArtist] = value;
    if (key.starts_with("newpar")) values_[kLyrics] += '\n';
    if (key == "text") stated_text_ = value;
  }

  void add_token(std::string_view line, std::string_view index, std::string_view form) {
    values_[kTagging].append(line).push_back('\n');
    if (parse_number<int>(index)) forms_.append(form).push_back(' ');
  }

  void end_sentence() {
    if (!forms_.empty()) {
      values_[kLyrics] += (stated_text_.empty() ? forms_ : stated_text_) + '\n';
      values_[kTagging] += '\n';
    }
    forms_.clear();
    stated_text_.clear();
  }

  void finish(const RecordSink& sink) {
    static const Names names = std::make_shared<std::vector<std::string>>(
        std::vector<std::string>{"id", "title", "artist", "lyrics", "conllu"});
    end_sentence();
    if (!values_[kTagging].empty()) sink({.names = names, .values = std::move(values_)});
  }

 private:
  std::vector<std::string> values_ = std::vector<std::string>(kTagging + 1);
  std::string forms_;
  std::string stated_text_;
};

}  // namespace

void read_conllu(TextInput& input, const Source& source, const RecordSink& sink) {
  constexpr std::size_t kColumns = 10;
  Document document(source.plain_name().stem());
  for (std::size_t number = input.line(); const auto line = input.next_line(); number = input.line()) {
    if (trim(*line).empty()) {
      document.end_sentence();
    } else if (line->starts_with('#')) {
      const std::size_t equals = line->find('=');
      const std::string_view key = trim(line->substr(1, equals - 1));
      const std::string_view value = equals == std::string_view::npos ? "" : trim(line->substr(equals + 1));
      if (key.starts_with("newdoc")) std::exchange(document, Document(std::string(value))).finish(sink);
      document.add_comment(key, value);
    } else if (const auto cells = split(*line, '\t'); cells.size() == kColumns) {
      document.add_token(*line, cells[0], cells[1]);
    } else {
      throw InputError(input.name() + " is not CoNLL-U at line " + std::to_string(number),
                       "A word's line has ten cells, parted by tabs.");
    }
  }
  document.finish(sink);
}

}  // namespace vl
