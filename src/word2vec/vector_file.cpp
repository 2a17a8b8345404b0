#include "word2vec/vector_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

/// Removes and returns the text before the next `separator`.
std::string_view take(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), head.size() + 1));
  return head;
}

std::vector<float> numbers_in(std::string_view line) {
  std::vector<float> numbers;
  for (const std::string_view part : split(trim(line), ' '))
    numbers.push_back(static_cast<float>(parse_number<double>(part).value_or(NAN)));
  return numbers;
}

}  // namespace

bool is_binary_vector_file(const Path& path) { return ascii_lower(path.extension().string()) == ".bin"; }

std::string vector_file_bytes(const WordVectors& model, bool binary) {
  std::string bytes = fmt::format("{} {}\n", model.vectors.rows(), model.vectors.columns());
  for (std::size_t row = 0; row < model.vectors.rows(); ++row) {
    bytes.append(model.words[row]).append(" ");
    const auto vector = model.vectors.row(row);
    binary ? bytes.append(bytes_of(vector)) : bytes.append(fmt::to_string(fmt::join(vector, " ")));
    bytes += '\n';
  }
  return bytes;
}

WordVectors read_vector_file(const Path& path, const std::function<bool(std::string_view, std::size_t)>& wanted) {
  const auto require = [&](bool holds, std::string_view fault) {
    if (holds) return;
    throw InputError(fmt::format("cannot read word vectors from {}: {}", path.string(), fault),
                     "Give word2vec's or GloVe's text format, or word2vec's binary one with a name that ends in .bin.");
  };
  const MappedFile file(path);
  std::string_view rest = file.bytes().substr(file.bytes().starts_with("\xEF\xBB\xBF") ? 3 : 0);
  const bool binary = is_binary_vector_file(path);
  const auto first = split(trim(rest.substr(0, std::min<std::size_t>(rest.find('\n'), 1 << 20))), ' ');
  const auto promised = first.size() == 2 ? parse_number<std::size_t>(first[0]) : std::nullopt;
  const std::size_t size = promised ? parse_number<std::size_t>(first[1]).value_or(0) : first.size() - 1;
  require(size >= 2 && size <= rest.size() && (promised || !binary),
          "its first line is neither two counts nor a vector");
  if (promised) take(rest, '\n');

  WordVectors model;
  std::vector<float> values;
  std::size_t rank = 0;
  for (; !trim(rest).empty(); ++rank) {
    const std::string_view word = trim(take(rest, ' '));
    const std::string_view body = binary ? rest.substr(0, size * sizeof(float)) : take(rest, '\n');
    if (binary) rest.remove_prefix(body.size());
    require(!binary || body.size() == size * sizeof(float), "it is cut short");
    if ((wanted && !wanted(word, rank)) || model.words.find(word) != WordIndex::kAbsent) continue;
    std::vector<float> vector = binary ? std::vector<float>(size) : numbers_in(body);
    if (binary) std::memcpy(vector.data(), body.data(), body.size());
    require(vector.size() == size && std::isfinite(dot(vector, vector)),
            fmt::format("word {} is not followed by {} numbers", rank + 1, size));
    model.words.add(word);
    values.insert(values.end(), vector.begin(), vector.end());
  }
  require(rank == promised.value_or(rank), fmt::format("it has {} words, and promises {}", rank, promised.value_or(0)));
  model.vectors = Matrix(model.words.size(), size);
  std::ranges::copy(values, model.vectors.data());
  return model;
}

}  // namespace vl
