#include "app/enrich/service.hpp"

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/strings.hpp"

namespace vl {

HttpResponse Service::call(HttpRequest request, const std::function<void(HttpResponse&)>& inspect) {
  constexpr int kRetries = 4;
  request.follow_redirects = false;
  return with_retries(
      [&] {
        wait_for((pause_ - (std::chrono::steady_clock::now() - last_call_)).count());
        HttpResponse response = send(request);
        last_call_ = std::chrono::steady_clock::now();
        if (inspect) inspect(response);
        return response;
      },
      kRetries);
}

nlohmann::json Service::body_of(const HttpResponse& response) const {
  // The body stays out of these messages, since it may repeat a key.
  if (response.status == 429) {
    const std::string wait = response.header("retry-after");
    throw Error(fmt::format("{} allows no more calls for now", name_),
                fmt::format("Run this again {}; it goes on where it stopped.",
                            parse_number<int>(wait) ? "in " + wait + " seconds" : "later"));
  }
  if (response.status == 401 || response.status == 403)
    throw InputError(fmt::format("{} refused the key", name_), "Check it, and that its account is in order.");
  auto body = nlohmann::json::parse(response.body, nullptr, false);
  if (!response.ok() || body.is_discarded())
    throw Error(
        fmt::format("{} answered with {}", name_,
                    response.ok() ? "something other than JSON" : fmt::format("the status {}", response.status)),
        "Run this again later; it goes on where it stopped.");
  return body;
}

std::string Service::secret(const char* variable) const {
  std::string value(trim(environment_variable(variable)));
  if (value.empty())
    throw InputError(fmt::format("{} needs a key", name_), fmt::format("Set the environment variable {}.", variable));
  return value;
}

std::string text_in(const nlohmann::json& object, const char* name) {
  return object.contains(name) && object[name].is_string() ? object[name].get<std::string>() : "";
}

}  // namespace vl
