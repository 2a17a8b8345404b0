#pragma once

#include <optional>
#include <string>

#include "core/digest.hpp"
#include "core/files.hpp"

namespace vl {

/// What outside services answered, a file each, so that no question is asked twice and a run that stops resumes.
class ReplyCache {
 public:
  explicit ReplyCache(const Path& cache_folder) : folder_(cache_folder / "replies") {}

  /// Nothing if it is absent or damaged.
  [[nodiscard]] std::optional<std::string> find(const Digest& question) const;
  void store(const Digest& question, std::string_view reply) const;

 private:
  [[nodiscard]] Path file(const Digest& question) const {
    return folder_ / question.hex().substr(0, 2) / question.hex();
  }

  Path folder_;
};

}  // namespace vl
