#include "net/hub.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "core/strings.hpp"
#include "net/http.hpp"

namespace vl {
namespace {

namespace fs = std::filesystem;
constexpr std::size_t kSha1Length = 40;
constexpr std::size_t kSha256Length = 64;

std::string variable_or(const char* name, const std::string& fallback) {
  std::string value = environment_variable(name);
  return value.empty() ? fallback : value;
}

Path hub_home() {
  return variable_or("HF_HOME",
                     variable_or("XDG_CACHE_HOME", environment_variable("HOME") + "/.cache") + "/huggingface");
}

bool is_offline() {
  const std::string value = ascii_lower(environment_variable("HF_HUB_OFFLINE"));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

std::vector<std::string> request_headers() {
  std::string token = environment_variable("HF_TOKEN");
  const Path file = variable_or("HF_TOKEN_PATH", hub_home() / "token");
  if (token.empty() && is_regular_file(file)) token = read_file(file);
  std::vector<std::string> headers{"Accept-Encoding: identity"};
  if (!trim(token).empty()) headers.push_back(fmt::format("Authorization: Bearer {}", trim(token)));
  return headers;
}

bool is_hex(std::string_view text, std::size_t length) {
  return text.size() == length && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// Names from the user or the hub become paths in the cache, and must stay inside it.
bool is_plain_path(std::string_view path) {
  return std::ranges::all_of(split(path, '/'), [](std::string_view part) {
    return !part.empty() && part.front() != '.' && std::ranges::all_of(part, [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
    });
  });
}

/// Large files are tagged with their SHA-256, small ones with git's SHA-1.
bool matches_etag(std::string_view bytes, const std::string& etag) {
  const bool git = is_hex(etag, kSha1Length);
  if (!git && !is_hex(etag, kSha256Length)) return true;
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const std::string header = git ? fmt::format("blob {}{}", bytes.size(), '\0') : "";
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned length = 0;
  EVP_DigestInit(hash.get(), git ? EVP_sha1() : EVP_sha256());
  EVP_DigestUpdate(hash.get(), header.data(), header.size());
  EVP_DigestUpdate(hash.get(), bytes.data(), bytes.size());
  EVP_DigestFinal(hash.get(), digest.data(), &length);
  return etag == fmt::format("{:02x}", fmt::join(std::span(digest).first(length), ""));
}

std::string linked_header(const HttpResponse& response, const std::string& linked, const std::string& plain) {
  const std::string value = response.header(linked);
  return value.empty() ? response.header(plain) : value;
}

Path with_parents(Path path) {
  create_directories(path.parent_path());
  return path;
}

std::string endpoint() {
  std::string address = variable_or("HF_ENDPOINT", "https://huggingface.co");
  if (address.ends_with('/')) address.pop_back();
  return address;
}

}  // namespace

bool HubRepository::is_valid_name(const std::string& name) {
  const auto parts = split(name, '@');
  return parts.size() <= 2 && std::ranges::all_of(parts, is_plain_path) && std::ranges::count(parts[0], '/') <= 1;
}

HubRepository::HubRepository(const std::string& name, const Context& context) : context_(&context) {
  const auto parts = split(name, '@');
  name_ = parts[0];
  folder_ = Path(variable_or("HF_HUB_CACHE", hub_home() / "hub")) / ("models--" + replace_all(name_, "/", "--"));
  resolve(std::string(parts.size() > 1 ? parts[1] : "main"));
}

void HubRepository::unreachable(const std::string& cause) const {
  throw Error(fmt::format("cannot download the model {}: {}", name_, cause),
              fmt::format("{}, or give a folder that holds the model with --model FOLDER. Once downloaded, a model "
                          "works offline.",
                          is_offline() ? "Unset HF_HUB_OFFLINE" : "Check the network and try again"));
}

std::string HubRepository::url(const std::string& revision, const std::string& file) const {
  return fmt::format("{}/{}/resolve/{}/{}", endpoint(), name_, replace_all(revision, "/", "%2F"), file);
}

HttpResponse HubRepository::head(const std::string& revision, const std::string& file) const {
  if (is_offline()) unreachable("it is not in the cache, and HF_HUB_OFFLINE is set");
  HttpRequest request{.method = "HEAD", .url = url(revision, file), .headers = request_headers()};
  // A redirect to the file's store carries the metadata itself; one within the hub follows a renamed model.
  request.follow_redirects = false;
  for (int hops = 0; hops < 5; ++hops) {
    HttpResponse response;
    try {
      response = with_retries([&] { return send(request); });
    } catch (const NetworkError& error) {
      unreachable(error.what());
    }
    const std::string location = response.header("location");
    if (response.status / 100 == 3 && location.starts_with('/') && !location.starts_with("//")) {
      request.url = request.url.substr(0, request.url.find('/', request.url.find("//") + 2)) + location;
    } else if (response.status == 401 || response.status == 403) {
      throw InputError(fmt::format("the hub has no model {} that is open to you (HTTP {})", name_, response.status),
                       "Check the name. For a private or gated model, set HF_TOKEN.");
    } else if (response.status >= 400 && response.status != 404) {
      unreachable(fmt::format("the hub answered HTTP {}", response.status));
    } else {
      return response;
    }
  }
  unreachable("the hub redirects in a loop");
}

void HubRepository::resolve(const std::string& revision) {
  const Path reference = folder_ / "refs" / revision;
  commit_ = exists(reference) ? std::string(trim(read_file(reference))) : revision;
  if (is_hex(commit_, kSha1Length)) return;

  const HttpResponse response = head(revision, "config.json");
  if (response.status == 404) {
    throw InputError(fmt::format("the hub has no model {} at revision {}", name_, revision),
                     "Check the name, or give the path of a folder that holds the model.");
  }
  commit_ = response.header("x-repo-commit");
  if (!is_hex(commit_, kSha1Length)) unreachable("the reply did not come from a model hub");
  write_file(with_parents(reference), {commit_});
}

std::optional<Path> HubRepository::file(const std::string& name) const {
  if (!is_plain_path(name)) return std::nullopt;
  Path snapshot = folder_ / "snapshots" / commit_ / name;
  const Path absent = folder_ / ".no_exist" / commit_ / name;
  if (exists(snapshot)) return snapshot;
  if (exists(absent)) return std::nullopt;

  const HttpResponse response = head(commit_, name);
  if (response.status == 404) {
    write_file(with_parents(absent), {});
    return std::nullopt;
  }
  const std::string etag =
      replace_all(replace_all(linked_header(response, "x-linked-etag", "etag"), "W/", ""), "\"", "");
  const auto size = parse_number<std::size_t>(linked_header(response, "x-linked-size", "content-length"));
  if (!is_plain_path(etag) || etag.find('/') != std::string::npos || !size) {
    unreachable("the reply did not come from a model hub");
  }

  const FileLock lock(with_parents(folder_.parent_path() / ".locks" / folder_.filename() / (etag + ".lock")));
  const Path blob = folder_ / "blobs" / etag;
  if (!exists(blob)) download(name, etag, *size);
  if (!exists(snapshot)) {
    fs::remove(with_parents(snapshot));  // A link whose blob was deleted.
    create_symlink(blob.lexically_relative(snapshot.parent_path()), snapshot);
  }
  return snapshot;
}

void HubRepository::download(const std::string& file, const std::string& etag, std::size_t size) const {
  constexpr std::size_t kMegabyte = 1000000;
  const Path partial = with_parents(folder_ / "blobs" / (etag + ".incomplete"));
  const File output(partial, O_WRONLY | O_CREAT | O_APPEND);
  const auto attempt = [&] {
    std::size_t have = file_size(partial);
    if (have >= size) return HttpResponse{.status = 200};
    HttpRequest request{.url = url(commit_, file), .headers = request_headers()};
    if (have > 0) request.headers.push_back(fmt::format("Range: bytes={}-", have));
    bool first = true;
    request.on_body = [&](const HttpResponse& reply, std::string_view piece) {
      if (std::exchange(first, false) && reply.status != 206) resize_file(partial, have = 0);
      output.write(piece);
      have += piece.size();
      if (context_->on_progress && size >= kMegabyte) {
        context_->on_progress(fmt::format("Downloading {} (MB)", file), have / kMegabyte, size / kMegabyte);
      }
    };
    return send(request);
  };
  try {
    const HttpResponse response = with_retries(attempt, 4);
    if (!response.ok()) unreachable(fmt::format("the hub answered HTTP {} for {}", response.status, file));
  } catch (const NetworkError& error) {
    unreachable(error.what());
  }
  output.sync();
  if (file_size(partial) != size || !matches_etag(MappedFile(partial).bytes(), etag)) {
    fs::remove(partial);
    unreachable(file + " arrived damaged");
  }
  fs::rename(partial, folder_ / "blobs" / etag);
}

}  // namespace vl
