#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "study/import/source.hpp"
#include "text/lyrics.hpp"

namespace vl {

/// A row of an input that is read and cleaned, but joins no study.
struct LooseSong {
  std::string source;
  std::string id;
  std::string title;
  std::string artist;
  std::string language;
  Lyrics lyrics;
  /// Why the row could not be read, if it could not.
  std::string problem;
};

/// Hands over every row in order, in batches, without merging any.
void read_loose_songs(std::span<const std::string> inputs, const ImportOptions& options, const Context& context,
                      const std::function<void(std::vector<LooseSong>&)>& on_batch);

}  // namespace vl
