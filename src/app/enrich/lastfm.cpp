#include <algorithm>

#include "app/enrich/service.hpp"
#include "core/strings.hpp"
#include "study/import/genres.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

using nlohmann::json;

/// Errors come in the body, with any status.
void read_error(HttpResponse& response) {
  static const std::map<int, long> statuses{{4, 401},  {6, 404},  {8, 503},  {10, 401},
                                            {11, 503}, {16, 503}, {26, 403}, {29, 429}};
  const json body = json::parse(response.body, nullptr, false);
  if (!body.contains("error") || !body["error"].is_number()) return;
  const auto found = statuses.find(body["error"]);
  response.status = found == statuses.end() ? 400 : found->second;
}

/// Tags are free text, and most are not genres.
std::string genres_among(const json& tags) {
  constexpr std::size_t kMostGenres = 5;
  constexpr double kLeastWeight = 10;
  std::vector<std::string> genres;
  for (const json& tag : tags.is_array() ? tags : json::array({tags})) {
    const std::string name = folded(text_in(tag, "name"));
    if (!is_known_genre(name) || genres.size() == kMostGenres || std::ranges::count(genres, name) > 0) continue;
    const json weight = tag.value("count", json());
    if (weight.is_number() ? weight >= kLeastWeight
                           : parse_number<double>(text_in(tag, "count")).value_or(100) >= kLeastWeight)
      genres.push_back(name);
  }
  return join(genres, ";");
}

class LastFm final : public Service {
 public:
  explicit LastFm(const EnrichOptions& options)
      : Service("Last.fm", options),
        url_(options.url.empty() ? "https://ws.audioscrobbler.com" : options.url),
        key_(secret("LASTFM_API_KEY")) {}

  Answer ask(const Track& track) override {
    if (std::string genres = top_genres({bare_title(track.title), track.artist}); !genres.empty()) return {genres};
    auto [known, is_new] = by_artist_.try_emplace(track.artist);
    if (is_new) known->second = top_genres({"", track.artist});
    if (is_new && known->second.empty() && lead_artist(track.artist) != track.artist)
      known->second = top_genres({"", lead_artist(track.artist)});
    return {known->second, known->second.empty() ? "not found" : "the artist's tags"};
  }

 private:
  /// Without a title, the artist's.
  std::string top_genres(const Track& track) {
    const std::string query = url_query({{"method", track.title.empty() ? "artist.getTopTags" : "track.getTopTags"},
                                         {"artist", track.artist},
                                         {"track", track.title},
                                         {"autocorrect", "1"},
                                         {"api_key", key_},
                                         {"format", "json"}});
    const HttpResponse response = call({.url = url_ + "/2.0/?" + query}, read_error);
    if (response.status == 404) return "";
    const json tags = body_of(response).at("toptags");
    if (!tags.contains("tag")) return "";
    // Correction can lead to someone else.
    const json named = tags.value("@attr", json());
    const bool agrees = named.is_null() || same_recording(track, {text_in(named, "track"), text_in(named, "artist")});
    return agrees ? genres_among(tags["tag"]) : "";
  }

  std::string url_;
  std::string key_;
  std::map<std::string, std::string> by_artist_;
};

}  // namespace

std::unique_ptr<Service> make_lastfm(const EnrichOptions& options) { return std::make_unique<LastFm>(options); }

}  // namespace vl
