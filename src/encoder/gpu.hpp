#pragma once

#include <memory>

#include "cuda/engine.hpp"
#include "encoder/transformer.hpp"

namespace vl {

/// The encoder on an NVIDIA GPU, through a library that is loaded only now, so that nobody else needs CUDA.
class Gpu {
 public:
  /// Throws InputError if there is no such library, no GPU, or the model does not suit it.
  explicit Gpu(const Model& model);

  /// Writes each text's pooled vector, not yet normalised. Threads may call it at once.
  void run(const TokenBatch& batch, float* vectors) const;

 private:
  ModelShape shape_;
  std::unique_ptr<cuda::Engine> engine_;
};

}  // namespace vl
