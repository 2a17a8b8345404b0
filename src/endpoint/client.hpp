#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace vl {

/// A server that speaks OpenAI's protocol, and the model to ask it for.
struct Endpoint {
  std::string url;
  std::string model;
  /// The environment variable with its key, if it needs one.
  const char* key_variable = "";
};

struct EndpointReply {
  nlohmann::json body;
  /// What the server had against this one request, if it refused it.
  std::string objection;
};

/// Posts with retries. Throws when other requests would fail too: no server, a bad key, an unknown model, a spent
/// quota.
[[nodiscard]] EndpointReply post_to(const Endpoint& endpoint, const std::string& path, nlohmann::json request);

}  // namespace vl
