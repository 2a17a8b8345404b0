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
  /// GET, HEAD or POST.
  std::string method = "GET";
  std::string url;
  /// As "Name: value". Authorization is never passed on to another host.
  std::vector<std::string> headers;
  std::string body;
  /// For basic authentication.
  std::string user;
  std::string password;
  bool follow_redirects = true;
  /// When set, it receives the body of a successful reply piece by piece, and the reply's `body` stays empty.
  std::function<void(const HttpResponse& head, std::string_view piece)> on_body;
};

/// One attempt. Throws NetworkError; a reply with any status is returned.
[[nodiscard]] HttpResponse send(const HttpRequest& request);

/// "a=1&b=2", escaped, without the empty values.
[[nodiscard]] std::string url_query(std::initializer_list<std::pair<std::string_view, std::string_view>> values);

/// Without a closing slash. Throws InputError, which names `option`, unless it is HTTP with no key in it.
[[nodiscard]] std::string base_url(std::string url, std::string_view option);

/// Sleeps, unless the work is cancelled.
void wait_for(double seconds);

/// Repeats `attempt` after a broken connection or a passing status (408, 409, 429, 5xx), obeying X-Should-Retry,
/// Retry-After-Ms and Retry-After. It gives up rather than wait over two minutes.
[[nodiscard]] HttpResponse with_retries(const std::function<HttpResponse()>& attempt, int retries = 2);

}  // namespace vl
