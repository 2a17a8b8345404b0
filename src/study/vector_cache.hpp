#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/context.hpp"
#include "core/digest.hpp"
#include "core/files.hpp"
#include "encoder/encoder.hpp"

namespace vl {

/// One encoder's vectors, by text, in shards that never change. Each shard is saved as soon as it is done, so an
/// interrupted run resumes, and several processes can fill one cache.
class VectorCache {
 public:
  /// With an empty `folder`, vectors are kept only in memory.
  VectorCache(const Path& folder, const Embedder& encoder, const Context& context);

  [[nodiscard]] const Embedder& encoder() const { return *encoder_; }
  /// Each text's vector, valid as long as the cache. Those not yet stored are encoded, once each.
  [[nodiscard]] std::vector<const float*> vectors(std::span<const std::string_view> texts);
  /// A matrix that `make` derives from this encoder's vectors, made only if none is stored under `key`.
  [[nodiscard]] Matrix derived(const Digest& key, const std::function<Matrix()>& make) const;
  /// How many texts have been encoded through this object.
  [[nodiscard]] std::size_t encoded() const { return encoded_; }

 private:
  void load_new_shards();
  bool add_shard(const Path& path);
  void store(std::span<const Digest> keys, Matrix vectors);

  Path folder_;
  const Embedder* encoder_;
  const Context* context_;
  std::unordered_map<std::string, MappedFile> shards_;
  std::vector<Matrix> unsaved_;
  std::unordered_map<Digest, const float*, DigestHash> index_;
  std::size_t encoded_ = 0;
};

}  // namespace vl
