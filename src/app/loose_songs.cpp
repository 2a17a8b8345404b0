#include "app/loose_songs.hpp"

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "study/import/cells.hpp"
#include "study/import/row.hpp"

namespace vl {

void read_loose_songs(std::span<const std::string> inputs, const ImportOptions& options, const Context& context,
                      const std::function<void(std::vector<LooseSong>&)>& on_batch) {
  const std::vector<Source> sources = find_sources(inputs, context);
  read_rows(sources, options, context, [&](std::vector<Row>& rows) {
    const auto clean = [&](std::size_t i) {
      const Row& row = rows[i];
      return LooseSong{.source = sources[row.source].name,
                       .id = plain_id(row.fields[Role::id]),
                       .title = plain_name(row.fields[Role::title]),
                       .artist = plain_name(row.fields[Role::artist]),
                       .language = is_unknown(row.fields[Role::language]) ? "" : row.fields[Role::language],
                       .lyrics = row.set_aside ? Lyrics() : lyrics_of(row),
                       .problem = row.set_aside ? row.note : ""};
    };
    std::vector<LooseSong> songs = parallel_map(rows.size(), clean, 16);
    for (const LooseSong& song : songs) {
      if (!song.problem.empty())
        context.warn(fmt::format("a row of {} could not be read: {}", song.source, song.problem));
    }
    on_batch(songs);
  });
}

}  // namespace vl
