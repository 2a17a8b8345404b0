#include "server/http.hpp"

#include "app/request.hpp"
#include "core/strings.hpp"
#include "server/uploads.hpp"

namespace vl {
namespace {

constexpr std::size_t kLargestJson = 1 << 20;

void refuse(const HttpIn& in, HttpOut& out, int status, const std::string& message) {
  out.status = in.get_header_value("X-Errors-As") == "200" && status != 403 ? 200 : status;
  send_json(out, {{"error", message}});
}

/// A site can point a name of its own at this machine, so the name matters. The port does not, and a tunnel changes it.
bool is_from_here(const HttpIn& in) {
  const std::string host = in.get_header_value("Host");
  const std::string name = host.substr(0, host.rfind(':'));
  const std::string site = in.get_header_value("Sec-Fetch-Site");
  return (name == "127.0.0.1" || name == "localhost") &&
         (!in.has_header("Origin") || in.get_header_value("Origin") == "http://" + host) &&
         (site.empty() || site == "same-origin" || site == "none" || (in.path == "/" && in.method == "GET"));
}

}  // namespace

void guard(httplib::Server& server) {
  server.set_payload_max_length(kLargestUpload);
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
        "img-src data: blob:; connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Referrer-Policy", "same-origin"},
       {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([](const HttpIn& in, HttpOut& out) {
    const std::size_t limit = in.path == "/api/upload" ? kLargestUpload : kLargestJson;
    const auto length = parse_number<std::size_t>(in.get_header_value("Content-Length", "0"));
    if (!is_from_here(in)) {
      refuse(in, out, 403, "only this machine's own pages may use this server");
    } else if (!length || *length > limit || in.has_header("Transfer-Encoding") || in.has_header("Content-Encoding")) {
      refuse(in, out, 413,
             "a request must give its length, uncompressed, and it may be at most " + with_commas(limit) + " bytes");
    } else {
      return httplib::Server::HandlerResponse::Unhandled;
    }
    return httplib::Server::HandlerResponse::Handled;
  });
  server.set_exception_handler([](const HttpIn& in, HttpOut& out, const std::exception_ptr& thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const nlohmann::json::exception&) {
      refuse(in, out, 400, "the request is not the JSON that this route takes");
    } catch (const std::exception&) {
      const Failure failure = current_failure();
      refuse(in, out, failure.is_input ? 400 : 500, failure.message);
    }
  });
}

void send(HttpOut& out, std::shared_ptr<const std::string> body, const char* type) {
  // Through a provider, since the library would compress plain content, which on loopback only costs time.
  const std::size_t size = body->size();
  out.set_content_provider(size, type,
                           [body = std::move(body)](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                             return sink.write(body->data() + offset, length);
                           });
}

void send_text(HttpOut& out, std::string body, const char* type) {
  send(out, std::make_shared<std::string>(std::move(body)), type);
}

void send_json(HttpOut& out, const nlohmann::json& body) {
  send_text(out, body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void send_download(HttpOut& out, std::string body, const char* type, const std::string& name) {
  out.set_header("Content-Disposition", "attachment; filename=\"" + name + "\"");
  send_text(out, std::move(body), type);
}

std::vector<std::string> values_of(const HttpIn& in, const char* name) {
  std::vector<std::string> values;
  for (std::size_t i = 0; i < in.get_param_value_count(name); ++i) values.push_back(in.get_param_value(name, i));
  return values;
}

}  // namespace vl
