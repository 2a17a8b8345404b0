#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"

namespace vl {

/// The lower-case names in a cell such as "Pop; Rock" or "['pop', 'rock']".
[[nodiscard]] std::vector<std::string> genre_names(std::string_view cell);

/// From each spelling of a genre to a coarse genre. Users edit it as the study's genres.csv.
class GenreMap {
 public:
  GenreMap() = default;
  /// Reads the file if it exists.
  explicit GenreMap(const Path& path);

  /// Gives the spelling its usual coarse genre, unless the map has one for it.
  void learn(const std::string& name);
  /// The coarse genre that most of `names` have; the earlier wins a tie. A name that stands for itself counts only
  /// if it is a usual genre or nothing else is.
  [[nodiscard]] std::string commonest(std::span<const std::string> names) const;
  [[nodiscard]] std::string csv() const;

 private:
  std::map<std::string, std::string> coarse_;
};

/// Whether a lower-case name is that of a usual genre, or of a finer one within it.
[[nodiscard]] bool is_known_genre(const std::string& name);

/// Respells hip-hop as rap, and the like, but keeps finer genres as they are.
[[nodiscard]] std::string usual_spelling(const std::string& name);

}  // namespace vl
