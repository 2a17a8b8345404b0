#pragma once

#include <httplib.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

// What every route shares.
namespace vl {

using HttpIn = httplib::Request;
using HttpOut = httplib::Response;

/// Refuses other sites' requests and large bodies, sets the security headers, and turns exceptions into replies.
void guard(httplib::Server& server);

void send(HttpOut& out, std::shared_ptr<const std::string> body, const char* type);
void send_text(HttpOut& out, std::string body, const char* type = "application/json");
void send_json(HttpOut& out, const nlohmann::json& body);
/// `name` must be our own, never the user's.
void send_download(HttpOut& out, std::string body, const char* type, const std::string& name);

/// Every value of a query parameter.
[[nodiscard]] std::vector<std::string> values_of(const HttpIn& in, const char* name);

}  // namespace vl
