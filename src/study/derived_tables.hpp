#pragma once

#include <string_view>
#include <vector>

#include "table/table.hpp"
#include "text/lemmas.hpp"

// Tables many times the size of the songs table, and so made from its rows only on demand.
namespace vl {

[[nodiscard]] const Schema& lines_schema();
[[nodiscard]] Table lines_table(const Table& songs);

[[nodiscard]] const Schema& words_schema();
[[nodiscard]] Table words_table(const Table& songs);

/// A song's words line by line: from the user's CoNLL-U if there is any, else from our tables.
[[nodiscard]] std::vector<std::vector<Token>> tag_song(std::string_view lyrics, std::string_view language,
                                                       std::string_view conllu);

}  // namespace vl
