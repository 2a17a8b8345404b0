#include "study/import/source.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "study/import/readers.hpp"
#include "study/study.hpp"
#include "table/byte_stream.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const std::string& name) {
  return name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX";
}

bool is_about_the_files(const Source& source) {
  const std::string stem = ascii_lower(source.plain_name().stem().string());
  return stem == "readme" || stem == "license" || stem == "licence";
}

void add_folder(const std::string& input, std::vector<Source>& sources, const Context& context) {
  const Path root = fs::canonical(input);
  if (Study::is_study(root)) {
    throw InputError(fmt::format("{} is a study, not an input", input), "Give files of lyrics, or folders of them.");
  }
  const std::size_t first = sources.size();
  std::vector<std::string> others;
  for (auto entry = fs::recursive_directory_iterator(root); entry != fs::recursive_directory_iterator(); ++entry) {
    const bool is_folder = entry->is_directory();
    if (is_hidden(entry->path().filename()) || (is_folder && Study::is_study(entry->path()))) {
      entry.disable_recursion_pending();
      continue;
    }
    if (is_folder && !entry->is_symlink()) continue;
    const std::string inner = entry->path().string().substr(root.string().size() + 1);
    Source source{.name = Path(input) / inner, .path = entry->path(), .input = input};
    if (inner.find('/') != std::string::npos) source.subfolder = inner.substr(0, inner.find('/'));
    if (is_about_the_files(source)) continue;
    if (entry->is_regular_file() && kind_by_name(source) != Kind::unknown) {
      sources.push_back(std::move(source));
    } else {
      others.push_back(source.name);
    }
  }
  if (sources.size() == first) {
    throw InputError(fmt::format("there are no files of lyrics in {}", input), fmt::format("Give {}.", kReadableKinds));
  }
  std::ranges::sort(std::span(sources).subspan(first), {}, &Source::name);
  if (!others.empty()) {
    context.warn(fmt::format("passed over {} of other kinds, such as {}", counted(others.size(), "file"),
                             std::ranges::min(others)));
  }
}

}  // namespace

void describe(Fields& fields, ImportOptions& options) {
  fields
      .add("column", options.column,
           "Names the column for lyrics, id, title, artist, year, genre, language or explicit. An empty NAME "
           "leaves it unused. Repeatable.")
      .placeholder("FIELD=NAME");
  fields.add("encoding", options.encoding, "The encoding of text files that are not UTF-8, such as windows-1252.")
      .placeholder("NAME");
  fields.add("sheet", options.sheet, "The one sheet to read from a workbook, in place of all that hold songs.")
      .placeholder("NAME");
}

Path Source::plain_name() const { return is_compressed(name) ? Path(name).stem() : Path(name).filename(); }

std::string Source::extension() const { return ascii_lower(plain_name().extension().string()); }

Digest Source::digest(const ImportOptions& options) const {
  constexpr std::size_t kPiece = 1 << 22;
  Hasher hasher;
  hasher.add(join(options.column, "\n")).add(options.encoding).add(options.sheet);
  const Kind kind = kind_by_name(*this);
  if (kind == Kind::text || kind == Kind::conllu)
    hasher.add(subfolder).add(plain_name().string());  // They name the song.
  if (bytes) return hasher.add(*bytes).digest();
  const File file(path, O_RDONLY);
  for (std::size_t at = 0, end = size(); at < end; at += kPiece) hasher.add(file.read(at, std::min(kPiece, end - at)));
  return hasher.digest();
}

std::vector<Source> find_sources(std::span<const std::string> inputs, const Context& context) {
  std::vector<Source> sources;
  for (const std::string& input : inputs) {
    if (input != "-" && !fs::exists(input)) {
      throw InputError(fmt::format("there is no file or folder {}", input), "Check the path.");
    }
    if (input != "-" && fs::is_directory(input)) {
      add_folder(input, sources, context);
    } else if (input != "-" && fs::is_regular_file(input)) {
      sources.push_back({.name = input, .path = fs::canonical(input), .input = input});
    } else {
      sources.push_back({.name = input,
                         .input = input,
                         .bytes = std::make_shared<std::string>(read_file(input == "-" ? "/dev/stdin" : input))});
    }
  }
  std::set<std::string> seen;
  std::erase_if(sources, [&](const Source& source) { return !source.bytes && !seen.insert(source.path).second; });
  for (const Source& source : sources) {
    if (find_invalid_utf8(source.name + source.path.string()) != std::string::npos) {
      throw InputError(fmt::format("the name of {} is not UTF-8", source.name), "Rename the file or its folder.");
    }
  }
  return sources;
}

}  // namespace vl
