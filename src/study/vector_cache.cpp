#include "study/vector_cache.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <chrono>
#include <cstring>
#include <unordered_set>

#include "core/error.hpp"
#include "core/npy.hpp"
#include "core/parallel.hpp"

// A shard holds its texts' digests and then their vectors. Its name is the digest of both, which shows any damage.

namespace vl {
namespace {

namespace fs = std::filesystem;
/// Some seconds of work for a small model on two cores.
constexpr std::size_t kShardBytesPerWorker = 75000;
constexpr std::string_view kExtension = ".vectors";

std::string shard_name(std::string_view keys, std::string_view vectors) {
  return Hasher().add(keys).add(vectors).digest().hex().append(kExtension);
}

}  // namespace

VectorCache::VectorCache(const Path& folder, const Embedder& encoder, const Context& context)
    : folder_(folder.empty() ? Path() : folder / "vectors" / encoder.digest().hex()),
      encoder_(&encoder),
      context_(&context) {}

bool VectorCache::add_shard(const Path& path) {
  const MappedFile file(path);
  const std::size_t width = encoder_->dimensions();
  const std::size_t count = file.bytes().size() / (sizeof(Digest) + sizeof(float) * width);
  const std::string_view keys = file.bytes().substr(0, count * sizeof(Digest));
  const std::string_view vectors = file.bytes().substr(keys.size());
  if (shard_name(keys, vectors) != path.filename()) return false;
  for (std::size_t i = 0; i < count; ++i) {
    Digest key;
    std::memcpy(&key, keys.data() + i * sizeof key, sizeof key);
    index_.emplace(key, reinterpret_cast<const float*>(vectors.data()) + i * width);
  }
  // Checking it brought the whole shard in, and a run may need little of it.
  ::madvise(const_cast<char*>(file.bytes().data()), file.bytes().size(), MADV_DONTNEED);  // NOLINT(*-const-cast)
  shards_.emplace(path.filename(), file);
  return true;
}

void VectorCache::load_new_shards() {
  if (folder_.empty() || !exists(folder_)) return;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    const Path& path = entry.path();
    if (path.extension() != kExtension) {
      // What a killed process was writing.
      const bool is_old = entry.last_write_time(ignored) < fs::file_time_type::clock::now() - std::chrono::hours(1);
      if (path.extension() == ".partial" && is_old) fs::remove(path, ignored);
    } else if (!shards_.contains(path.filename()) && !add_shard(path)) {
      context_->warn(fmt::format("{} is damaged, so its vectors will be made again", path.string()));
      fs::remove(path, ignored);
    }
  }
}

void VectorCache::store(std::span<const Digest> keys, Matrix vectors) {
  if (folder_.empty()) {
    for (std::size_t i = 0; i < keys.size(); ++i) index_.emplace(keys[i], &vectors(i, 0));
    unsaved_.push_back(std::move(vectors));
    return;
  }
  create_directories(folder_);
  const Path path = folder_ / shard_name(bytes_of(keys), bytes_of(vectors.values()));
  write_file(path, {bytes_of(keys), bytes_of(vectors.values())});
  if (!add_shard(path)) throw std::runtime_error(path.string() + " changed as it was written");
}

Matrix VectorCache::derived(const Digest& key, const std::function<Matrix()>& make) const {
  if (folder_.empty()) return make();
  const Path path = folder_ / (key.hex() + ".npy");
  try {
    if (exists(path)) return read_npy(path);
  } catch (const InputError&) {
    context_->warn(fmt::format("{} is damaged, so it will be made again", path.string()));
  }
  Matrix matrix = make();
  create_directories(folder_);
  write_npy(path, matrix);
  return matrix;
}

std::vector<const float*> VectorCache::vectors(std::span<const std::string_view> texts) {
  load_new_shards();
  const auto keys = parallel_map(texts.size(), [&](std::size_t i) { return digest_of(texts[i]); }, 4096);
  std::vector<std::string_view> missing;
  std::vector<Digest> missing_keys;
  std::unordered_set<Digest, DigestHash> listed;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (index_.contains(keys[i]) || !listed.insert(keys[i]).second) continue;
    missing.push_back(texts[i]);
    missing_keys.push_back(keys[i]);
  }
  Progress progress(*context_, "Embedding", missing.size());
  for (std::size_t begin = 0, end = 0; begin < missing.size(); begin = end) {
    for (std::size_t bytes = 0; end < missing.size() && bytes < kShardBytesPerWorker * encoder_->threads(); ++end)
      bytes += missing[end].size();
    store(std::span(missing_keys).subspan(begin, end - begin),
          encoder_->encode(std::span(missing).subspan(begin, end - begin), &progress));
  }
  encoded_ += missing.size();
  return parallel_map(texts.size(), [&](std::size_t i) { return index_.at(keys[i]); }, 4096);
}

}  // namespace vl
