#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace vl {

struct Track {
  std::string title;
  std::string artist;
  std::optional<double> seconds;
};

/// Seconds, from 3:45, 0:03:45, or a number of seconds or of milliseconds.
[[nodiscard]] std::optional<double> parse_duration(std::string_view cell);

/// The first of the artists that a credit names.
[[nodiscard]] std::string lead_artist(const std::string& credit);
/// Without its guests, or a note that it was remastered.
[[nodiscard]] std::string bare_title(std::string title);

/// Whether they are one recording, as far as both tell. Words such as "Radio Edit" or "Live" must agree.
[[nodiscard]] bool same_recording(const Track& wanted, const Track& found);

}  // namespace vl
