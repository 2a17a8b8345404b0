#include "study/reply_cache.hpp"

namespace vl {

// A file's first line is the digest of the rest.

std::optional<std::string> ReplyCache::find(const Digest& question) const {
  if (!exists(file(question))) return std::nullopt;
  const std::string bytes = read_file(file(question));
  std::string reply = bytes.substr(bytes.find('\n') + 1);
  return bytes.starts_with(digest_of(reply).hex()) ? std::optional(std::move(reply)) : std::nullopt;
}

void ReplyCache::store(const Digest& question, std::string_view reply) const {
  create_directories(file(question).parent_path());
  write_file(file(question), {digest_of(reply).hex(), "\n", reply});
}

}  // namespace vl
