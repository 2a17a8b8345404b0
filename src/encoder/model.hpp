#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/digest.hpp"
#include "core/files.hpp"

namespace vl {

enum class Pooling : std::uint8_t { mean, first_token, maximum, mean_root_length, none };

struct ModelShape {
  std::size_t layers = 0;
  std::size_t heads = 0;
  std::size_t hidden = 0;
  std::size_t feed_forward = 0;
  /// RoBERTa's positions start after its padding id, and skip any padding token in the text. BERT has none.
  std::int32_t padding_id = -1;
  float layer_norm_epsilon = 0;
  /// The width of X-MOD's adapters; 0 without any.
  std::size_t bottleneck = 0;
};

/// A sentence encoder's files, and what they say about how to run it.
struct Model {
  /// The hub name, or the folder's absolute path.
  std::string name;
  /// The hub commit; empty for a folder.
  std::string revision;
  Path weights;
  Path tokenizer;
  ModelShape shape;
  std::size_t max_tokens = 0;
  Pooling pooling = Pooling::mean;
  bool pools_prefix = true;
  bool normalize = false;
  bool lower_case = false;
  std::string prefix;
  /// X-MOD's languages, as in it_IT. The first is its default.
  std::vector<std::string> adapters;
  /// ColBERT's token for "this is a document", and whether it drops punctuation.
  std::string marker;
  bool skips_punctuation = false;

  /// It gives a vector for each token.
  [[nodiscard]] bool is_colbert() const { return pooling == Pooling::none; }
  /// For an ISO code. Empty without adapters.
  [[nodiscard]] std::string adapter_for(std::string_view language) const;
  /// A name that `find_model` resolves to this very revision.
  [[nodiscard]] std::string pinned_name() const { return revision.empty() ? name : name + "@" + revision; }
  /// The name without the folders above it, for reports.
  [[nodiscard]] std::string display_name() const { return revision.empty() ? Path(name).filename().string() : name; }
  /// Covers everything that decides a vector, and nothing else. Reads the weights.
  [[nodiscard]] Digest digest() const;
};

/// Reads a model from a folder or, by name, from the hub. Anything that we cannot run faithfully is refused before
/// its weights are downloaded.
[[nodiscard]] Model find_model(const std::string& name, const Context& context);

[[noreturn]] void refuse_model(const std::string& name, const std::string& reason);

}  // namespace vl
