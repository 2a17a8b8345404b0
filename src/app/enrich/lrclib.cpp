#include <cmath>

#include "app/enrich/service.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

using nlohmann::json;

/// Timed where it can be. Empty if the record is of another recording, or has none.
std::string lyrics_for(const Track& track, const json& record) {
  Track found{text_in(record, "trackName"), text_in(record, "artistName")};
  if (record.contains("duration") && record["duration"].is_number()) found.seconds = record["duration"];
  if (!same_recording(track, found)) return "";
  for (const char* name : {"syncedLyrics", "plainLyrics"}) {
    if (std::string lyrics = text_in(record, name); !trim(lyrics).empty()) return lyrics;
  }
  return record.value("instrumental", json()) == true ? "[Instrumental]" : "";
}

class Lrclib final : public Service {
 public:
  explicit Lrclib(const EnrichOptions& options)
      : Service("LRCLIB", options), url_(options.url.empty() ? "https://lrclib.net" : options.url) {}

  Answer ask(const Track& track) override {
    const std::string seconds = track.seconds ? std::to_string(std::lround(*track.seconds)) : "";
    const std::string note = track.seconds ? "" : "no duration to check it by";
    const json record = get(
        "/api/get?" + url_query({{"track_name", track.title}, {"artist_name", track.artist}, {"duration", seconds}}));
    if (std::string lyrics = lyrics_for(track, record); !lyrics.empty()) return {lyrics, note};
    const json others = get("/api/search?" + url_query({{"track_name", bare_title(track.title)},
                                                        {"artist_name", lead_artist(track.artist)}}));
    for (const json& other : others) {
      if (std::string lyrics = lyrics_for(track, other); !lyrics.empty()) return {lyrics, note};
    }
    return {"", record.empty() && others.empty() ? "not found"
                                                 : "nothing with lyrics matches its title, artist and duration"};
  }

 private:
  json get(const std::string& path) {
    const HttpResponse response = call({.url = url_ + path});
    return response.status == 404 || response.status == 400 ? json() : body_of(response);
  }

  std::string url_;
};

}  // namespace

std::unique_ptr<Service> make_lrclib(const EnrichOptions& options) { return std::make_unique<Lrclib>(options); }

}  // namespace vl
