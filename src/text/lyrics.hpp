#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vl {

enum class Status : std::uint8_t { ok, instrumental, missing, not_a_song, excluded };

[[nodiscard]] std::string_view status_name(Status status);

/// A longer text is a book or a list, and is not read.
inline constexpr std::size_t kLongestSong = 60000;

struct Lyrics {
  Status status = Status::missing;
  /// Lines end in "\n", but for the last, and an empty line parts stanzas.
  std::string text;
  /// One label a stanza, joined by ";". Empty when the song has no section headers.
  std::string sections;
  /// Each line's time in seconds, joined by ";". Empty when the song is not timed.
  std::string times;
  bool had_boilerplate = false;
};

/// What is sung, from a text as a file or a site gives it. `title` helps to tell a page heading from a first line.
[[nodiscard]] Lyrics clean_lyrics(std::string_view raw, std::string_view title);

// The functions below take cleaned text.

[[nodiscard]] std::vector<std::string_view> lines_of(std::string_view text);
/// In order of first appearance.
[[nodiscard]] std::vector<std::string_view> distinct_lines(std::string_view text);
[[nodiscard]] std::vector<std::string_view> stanzas_of(std::string_view text);

struct Line {
  std::string_view text;
  std::size_t stanza = 0;
  std::string_view section;
  /// Its stanza is labelled as a chorus or, in a song without labels, comes more than once.
  bool in_chorus = false;
  std::optional<double> time;
};

[[nodiscard]] std::vector<Line> describe_lines(const Lyrics& lyrics);

}  // namespace vl
