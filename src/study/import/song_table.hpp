#pragma once

#include <string>
#include <vector>

#include "study/import/corrections.hpp"
#include "study/import/genres.hpp"
#include "study/import/merge.hpp"
#include "study/import/user_columns.hpp"

namespace vl {

/// Our columns of the songs table.
[[nodiscard]] const Schema& songs_schema();

/// Makes the rows of the songs table from merged rows.
class SongTable {
 public:
  SongTable(const Spool& spool, const UserColumns& columns, const GenreMap& genres)
      : spool_(&spool), columns_(&columns), genres_(&genres) {}

  /// Ours, then the user's. One whose name we use becomes source_NAME.
  [[nodiscard]] Schema schema() const;
  /// `correction` may be null.
  void add(Table& table, const MergedSong& song, std::string_view family, const Correction* correction) const;

 private:
  const Spool* spool_;
  const UserColumns* columns_;
  const GenreMap* genres_;
};

}  // namespace vl
