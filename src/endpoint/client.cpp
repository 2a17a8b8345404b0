#include "endpoint/client.hpp"

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/strings.hpp"
#include "net/http.hpp"

namespace vl {
namespace {

using nlohmann::json;

/// Gemini puts its error in an array, and Ollama's can be plain text.
std::string message_in(const json& body, const std::string& key) {
  constexpr std::size_t kLongest = 300;
  const json& holder = body.is_array() && !body.empty() ? body[0] : body;
  json error = holder.contains("error") ? holder["error"] : json();
  if (error.contains("message")) error = json(error["message"]);
  std::string message = error.is_string() ? error.get<std::string>() : "no reason given";
  if (!key.empty()) message = replace_all(message, key, "[key]");
  return message.substr(0, message.size() > kLongest ? message.rfind(' ', kLongest) : kLongest);
}

}  // namespace

EndpointReply post_to(const Endpoint& endpoint, const std::string& path, json request) {
  const std::string key(trim(environment_variable(endpoint.key_variable)));
  request["model"] = endpoint.model;
  HttpRequest http{.method = "POST",
                   .url = endpoint.url + path,
                   .headers = {"Content-Type: application/json", "Expect:"},
                   .body = request.dump(),
                   .follow_redirects = false};
  if (!key.empty()) http.headers.push_back("Authorization: Bearer " + key);
  HttpResponse response;
  try {
    response = with_retries([&] {
      HttpResponse attempt = send(http);
      if (attempt.status == 429 && attempt.body.find("insufficient_quota") != std::string::npos)
        attempt.headers["x-should-retry"] = "false";
      return attempt;
    });
  } catch (const NetworkError& error) {
    throw Error(fmt::format("no reply came from {}: {}", endpoint.url, error.what()),
                "Check the address, and that the server is running.");
  }
  EndpointReply reply{json::parse(response.body, nullptr, false)};
  if (response.ok() && reply.body.is_object()) return reply;
  const long status = response.status;
  // A refusal of the key may quote part of it.
  if (status == 401 || status == 403)
    throw InputError(fmt::format("{} refused the key", endpoint.url),
                     fmt::format("Set {} to one that it accepts.", endpoint.key_variable));
  const std::string message = message_in(reply.body, key);
  if (status == 400 || status == 413 || status == 422) return {.objection = message};
  const std::string what = fmt::format("{} answered with the status {}: {}", endpoint.url, status, message);
  if (status < 429 && status != 408 && status != 409)
    throw InputError(what, "Check the model's name, and the address, which usually ends in /v1.");
  throw Error(what, "Run this again later; it goes on where it stopped.");
}

}  // namespace vl
