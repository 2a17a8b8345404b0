#pragma once

#include <string>
#include <vector>

#include "text/timed_lyrics.hpp"

namespace vl {

struct Stanza {
  /// From its section header, such as "Verse 1"; empty without one.
  std::string label;
  std::vector<TimedLine> lines;
};

/// Groups lines into stanzas at empty lines and section headers, and writes out what is only indicated: a repeat
/// mark such as (x2), and a chorus given by its header alone.
[[nodiscard]] std::vector<Stanza> find_stanzas(std::vector<TimedLine> lines);

[[nodiscard]] bool is_chorus_label(std::string_view label);

}  // namespace vl
