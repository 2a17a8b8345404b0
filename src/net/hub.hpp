#pragma once

#include <optional>
#include <string>

#include "core/context.hpp"
#include "core/files.hpp"

namespace vl {

struct HttpResponse;

/// One revision of a model on the Hugging Face hub, kept in the cache that its Python library uses.
///
/// Whatever the cache holds is used without asking the hub, so a model stays at the revision first downloaded.
class HubRepository {
 public:
  /// `name` is "owner/model", or "owner/model@revision".
  HubRepository(const std::string& name, const Context& context);

  [[nodiscard]] static bool is_valid_name(const std::string& name);
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& commit() const { return commit_; }

  /// The local copy, downloaded if needed; nothing if the repository has no such file.
  [[nodiscard]] std::optional<Path> file(const std::string& name) const;

 private:
  [[nodiscard]] std::string url(const std::string& revision, const std::string& file) const;
  [[nodiscard]] HttpResponse head(const std::string& revision, const std::string& file) const;
  void resolve(const std::string& revision);
  void download(const std::string& file, const std::string& etag, std::size_t size) const;
  [[noreturn]] void unreachable(const std::string& cause) const;

  const Context* context_;
  std::string name_;
  std::string commit_;
  Path folder_;
};

}  // namespace vl
