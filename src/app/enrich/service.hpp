#pragma once

#include <chrono>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "app/enrich/enrich.hpp"
#include "app/enrich/track.hpp"
#include "net/http.hpp"

namespace vl {

/// A value, or why there is none.
struct Answer {
  std::string value;
  std::string note;
};

/// An outside service that knows one thing about a track.
class Service {
 public:
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  virtual ~Service() = default;

  /// Throws Error when there is no use in going on.
  [[nodiscard]] virtual Answer ask(const Track& track) = 0;

 protected:
  Service(std::string name, const EnrichOptions& options) : name_(std::move(name)), pause_(options.pause) {}

  /// Keeps the pause between calls, and retries. `inspect` may change a reply's status to what its body means.
  [[nodiscard]] HttpResponse call(HttpRequest request, const std::function<void(HttpResponse&)>& inspect = {});
  /// Throws unless the reply is a success in JSON.
  [[nodiscard]] nlohmann::json body_of(const HttpResponse& response) const;
  /// Throws InputError if the variable is not set.
  [[nodiscard]] std::string secret(const char* variable) const;

 private:
  std::string name_;
  std::chrono::duration<double> pause_;
  std::chrono::steady_clock::time_point last_call_;
};

/// The member as text; empty if it is absent or is not text.
[[nodiscard]] std::string text_in(const nlohmann::json& object, const char* name);

[[nodiscard]] std::unique_ptr<Service> make_lastfm(const EnrichOptions& options);
[[nodiscard]] std::unique_ptr<Service> make_spotify(const EnrichOptions& options);
[[nodiscard]] std::unique_ptr<Service> make_lrclib(const EnrichOptions& options);

}  // namespace vl
