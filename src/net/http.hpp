#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace vl {

/// No complete reply came.
class NetworkError : public Error {
 public:
  explicit NetworkError(const std::string& message) : Error(message, "Check the network and try again.") {}
};

struct HttpResponse {
  long status = 0;
  /// By lower-case name.
  std::map<std::string, std::string> headers;
  std::string body;

  /// Empty when absent.
  [[nodiscard]] std::string header(const std::string& name) const;
  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
};

struct HttpRequest {
  /// GET or HEAD.
  std::string method = "GET";
  std::string url;
  /// As "Name: value". Authorization is never passed on to another host.
  std::vector<std::string> headers;
  bool follow_redirects = true;
  /// When set, it receives the body of a successful reply piece by piece, and the reply's `body` stays empty.
  std::function<void(const HttpResponse& head, std::string_view piece)> on_body;
};

/// One attempt. Throws NetworkError; a reply with any status is returned.
[[nodiscard]] HttpResponse send(const HttpRequest& request);

/// Repeats `attempt` after a broken connection or a passing status (408, 409, 429, 5xx), obeying Retry-After.
[[nodiscard]] HttpResponse with_retries(const std::function<HttpResponse()>& attempt, int retries = 2);

}  // namespace vl
