#pragma once

#include <cstddef>
#include <cstdint>

// All that the program and the CUDA library share. Only plain types cross, since their compilers may differ.
namespace vl::cuda {

/// Every product takes this many rows, so that a text's vector does not depend on its batch.
inline constexpr std::size_t kBatchTokens = 16384;
inline constexpr std::size_t kWidest = 1024;

/// In the order of vl::Pooling.
enum class Pooling : std::uint8_t { mean, first_token, maximum, mean_root_length };

struct Values {
  const float* data;
  std::size_t size;
};

/// A linear part's weights (outputs x inputs) and bias, or a norm's gain and shift.
struct Affine {
  Values weights;
  Values bias;
};

struct Layer {
  /// Projections, attention's output, expansion, contraction.
  Affine linear[4];
  Affine after_attention;
  Affine after_feed_forward;
};

struct Network {
  int heads;
  int hidden;
  int feed_forward;
  float epsilon;
  Pooling pooling;
  Values words;
  Values positions;
  Affine after_embedding;
  const Layer* layers;
  std::size_t layer_count;
};

/// At most kBatchTokens. Text i has the tokens from starts[i] to starts[i + 1].
struct Batch {
  const std::int32_t* ids;
  const std::int32_t* positions;
  const std::int32_t* starts;
  int texts;
};

class Engine {
 public:
  virtual ~Engine() = default;
  /// Writes a vector for each text. Returns null, or what went wrong. Threads may call it at once.
  virtual const char* run(const Batch& batch, float* vectors) = 0;
};

/// The library's one export, verselens_create_engine. It copies the network, or returns null and sets `fault`.
using CreateEngine = Engine*(const Network& network, const char*& fault);

}  // namespace vl::cuda
