#pragma once

#include <optional>
#include <string_view>

namespace vl {

namespace embedded {
/// Made by data/compile.py, which gives their columns.
extern const std::string_view entities, letter_runs, english_lemmas, italian_lemmas;
/// A line per language: its code, then its words. The last is scikit-learn's English list (BSD licence), which
/// comes from the Glasgow Information Retrieval Group.
extern const std::string_view stop_words;
}  // namespace embedded

/// What follows "key<tab>" on its line of a sorted table. Searching in place spares every run the cost of loading.
[[nodiscard]] std::optional<std::string_view> look_up(std::string_view table, std::string_view key);

}  // namespace vl
