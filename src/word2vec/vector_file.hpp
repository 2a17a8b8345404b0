#pragma once

#include <functional>
#include <string>

#include "core/files.hpp"
#include "word2vec/word2vec.hpp"

// word2vec's two formats. A file is binary if its name ends in .bin.
namespace vl {

[[nodiscard]] bool is_binary_vector_file(const Path& path);
[[nodiscard]] std::string vector_file_bytes(const WordVectors& model, bool binary);

/// Keeps the words that `wanted` accepts, given each with its rank. A text file may lack the first line, as GloVe's do.
[[nodiscard]] WordVectors read_vector_file(const Path& path,
                                           const std::function<bool(std::string_view, std::size_t)>& wanted = {});

}  // namespace vl
