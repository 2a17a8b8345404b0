#pragma once

#include <simdjson.h>

#include "study/import/readers.hpp"

namespace vl {

/// Finds the songs in a document of any usual shape, and flattens each into a record:
///
/// - a song, an array of songs, or songs nested under other objects, from which they take artist and album;
/// - an object from year, artist or title to songs, or from title to text;
/// - a data frame by columns, or split into "columns" and "data".
void find_json_songs(simdjson::dom::element root, const Columns& columns, const RecordSink& sink);

}  // namespace vl
