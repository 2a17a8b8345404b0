#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vl {

struct TimedLine {
  std::string text;
  /// Seconds from the start of the recording.
  std::optional<double> time;
};

struct TimedLyrics {
  /// In order of time. An empty line is a pause.
  std::vector<TimedLine> lines;
  /// Such as ti, ar and al.
  std::map<std::string, std::string> tags;
};

/// Reads LRC, timed by line or by word. Nothing is returned unless most lines have a time or a tag.
[[nodiscard]] std::optional<TimedLyrics> parse_lrc(std::string_view text);

}  // namespace vl
