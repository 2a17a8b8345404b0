#include <fmt/format.h>

#include <set>

#include "app/enrich/service.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

using nlohmann::json;

/// A spent quota does not pass with waiting.
void read_quota(HttpResponse& response) {
  if (response.status == 429 && response.body.find("QUOTA_EXCEEDED") != std::string::npos)
    response.headers["x-should-retry"] = "false";
}

class Spotify final : public Service {
 public:
  explicit Spotify(const EnrichOptions& options)
      : Service("Spotify", options),
        url_(options.url),
        user_(secret("SPOTIFY_CLIENT_ID")),
        password_(secret("SPOTIFY_CLIENT_SECRET")) {}

  Answer ask(const Track& track) override {
    const json items = search(track).at("tracks").at("items");
    std::set<bool> flags;
    for (const json& item : items) {
      if (!item.contains("explicit") || !item["explicit"].is_boolean()) continue;
      std::vector<std::string> artists;
      for (const json& artist : item.at("artists")) artists.push_back(text_in(artist, "name"));
      const double seconds = item.value("duration_ms", 0.0) / 1000;
      if (same_recording(track, {text_in(item, "name"), join(artists, ", "), seconds}))
        flags.insert(item["explicit"].get<bool>());
    }
    if (flags.size() == 1) return *flags.begin() ? Answer{"true"} : Answer{"false", "clean or unknown"};
    if (flags.size() == 2) return {"", "both an explicit and a clean version match"};
    return {"", items.empty() ? "not found" : "nothing matches its title, artist and duration"};
  }

 private:
  json search(const Track& track) {
    const std::string words =
        replace_all(fmt::format("track:{} artist:{}", bare_title(track.title), lead_artist(track.artist)), "\"", "");
    const std::string url = (url_.empty() ? "https://api.spotify.com" : url_) + "/v1/search?" +
                            url_query({{"q", words}, {"type", "track"}, {"limit", "10"}});
    for (bool is_fresh = token_.empty();; is_fresh = true) {
      if (is_fresh) sign_in();
      const HttpResponse response = call({.url = url, .headers = {"Authorization: Bearer " + token_}}, read_quota);
      if (response.status == 400) return {{"tracks", {{"items", json::array()}}}};  // A title that it cannot parse.
      if (response.status != 401 || is_fresh) return body_of(response);
    }
  }

  void sign_in() {
    const HttpRequest request{.method = "POST",
                              .url = (url_.empty() ? "https://accounts.spotify.com" : url_) + "/api/token",
                              .body = "grant_type=client_credentials",
                              .user = user_,
                              .password = password_};
    token_ = body_of(call(request, [](HttpResponse& response) {
               response.status = response.status == 400 ? 401 : response.status;
             })).at("access_token");
  }

  std::string url_;
  std::string user_;
  std::string password_;
  std::string token_;
};

}  // namespace

std::unique_ptr<Service> make_spotify(const EnrichOptions& options) { return std::make_unique<Spotify>(options); }

}  // namespace vl
