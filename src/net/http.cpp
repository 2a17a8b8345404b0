#include "net/http.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <memory>
#include <thread>

#include "core/files.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

constexpr long kConnectSeconds = 10;
constexpr long kStallSeconds = 300;
constexpr double kLongestWaitSeconds = 120;

struct Transfer {
  const HttpRequest* request;
  HttpResponse response;
  std::exception_ptr failure;
};

std::size_t on_header(char* data, std::size_t /*one*/, std::size_t size, void* state) {
  HttpResponse& response = static_cast<Transfer*>(state)->response;
  const std::string_view line(data, size);
  if (line.starts_with("HTTP/")) {  // Each redirect starts a new reply.
    response = {.status = parse_number<long>(line.substr(line.find(' ') + 1, 3)).value_or(0)};
  } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
    response.headers[ascii_lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  return size;
}

std::size_t on_data(char* data, std::size_t /*one*/, std::size_t size, void* state) {
  Transfer& transfer = *static_cast<Transfer*>(state);
  try {
    if (transfer.request->on_body && transfer.response.ok()) {
      transfer.request->on_body(transfer.response, {data, size});
    } else {
      transfer.response.body.append(data, size);
    }
    return size;
  } catch (...) {  // Exceptions must not cross libcurl.
    transfer.failure = std::current_exception();
    return CURL_WRITEFUNC_ERROR;
  }
}

/// Institutions that inspect TLS name their certificates in these, and libcurl alone does not read them.
void trust_named_certificates(CURL* curl) {
  for (const char* name : {"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
    if (const std::string bundle = environment_variable(name); !bundle.empty()) {
      curl_easy_setopt(curl, CURLOPT_CAINFO, bundle.c_str());
      return;
    }
  }
}

bool is_passing(const HttpResponse& response) {
  const long status = response.status;
  return !response.ok() && parse_flag(response.header("x-should-retry"))
                               .value_or(status == 408 || status == 409 || status == 429 || status >= 500);
}

/// libcurl calls it about once a second.
int on_wait(void* state, curl_off_t /*to_get*/, curl_off_t /*got*/, curl_off_t /*to_send*/, curl_off_t /*sent*/) {
  try {
    check_cancelled();
    return 0;
  } catch (const Cancelled&) {
    static_cast<Transfer*>(state)->failure = std::current_exception();
    return 1;
  }
}

}  // namespace

std::string HttpResponse::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

HttpResponse send(const HttpRequest& request) {
  // One handle a thread keeps connections open between requests.
  thread_local const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = handle.get();
  curl_easy_reset(curl);
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(nullptr, curl_slist_free_all);
  for (const std::string& header : request.headers) headers.reset(curl_slist_append(headers.release(), header.c_str()));

  Transfer transfer{.request = &request};
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "verselens/" VERSELENS_VERSION);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, request.follow_redirects ? 1L : 0L);
  curl_easy_setopt(curl, CURLOPT_NOBODY, request.method == "HEAD" ? 1L : 0L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kStallSeconds);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_wait);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  if (request.method == "POST") curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.c_str());
  if (!request.user.empty()) {
    curl_easy_setopt(curl, CURLOPT_USERNAME, request.user.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, request.password.c_str());
  }
  trust_named_certificates(curl);

  const CURLcode code = curl_easy_perform(curl);
  if (transfer.failure) std::rethrow_exception(transfer.failure);
  // The URL stays out of the message, since its query may hold a key.
  if (code != CURLE_OK) throw NetworkError(curl_easy_strerror(code));
  return std::move(transfer.response);
}

std::string url_query(std::initializer_list<std::pair<std::string_view, std::string_view>> values) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : values) {
    if (value.empty()) continue;
    const std::unique_ptr<char, decltype(&curl_free)> escaped(
        curl_easy_escape(nullptr, value.data(), static_cast<int>(value.size())), curl_free);
    parts.push_back(fmt::format("{}={}", name, escaped.get()));
  }
  return join(parts, "&");
}

std::string base_url(std::string url, std::string_view option) {
  if ((!url.starts_with("http://") && !url.starts_with("https://")) || url.find_first_of("@?# ") != std::string::npos)
    throw InputError(fmt::format("{} is not a plain web address", option),
                     "Give one such as http://localhost:8080, and put any key in the environment.");
  url.erase(url.find_last_not_of('/') + 1);
  return url;
}

void wait_for(double seconds) {
  constexpr double kStep = 0.05;
  while (seconds > 0) {
    check_cancelled();
    std::this_thread::sleep_for(std::chrono::duration<double>(std::min(seconds, kStep)));
    seconds -= kStep;
  }
}

HttpResponse with_retries(const std::function<HttpResponse()>& attempt, int retries) {
  for (int tried = 0;; ++tried) {
    double seconds = std::min(8.0, 0.5 * (1 << std::min(tried, 4)));
    try {
      HttpResponse response = attempt();
      seconds = parse_number<double>(response.header("retry-after")).value_or(seconds);
      if (const auto exact = parse_number<double>(response.header("retry-after-ms"))) seconds = *exact / 1000;
      if (tried == retries || !is_passing(response) || !(seconds <= kLongestWaitSeconds)) return response;
    } catch (const NetworkError&) {
      if (tried == retries) throw;
    }
    wait_for(seconds);
  }
}

}  // namespace vl
