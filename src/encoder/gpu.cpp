#include "encoder/gpu.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <deque>

#include "core/error.hpp"

namespace vl {
namespace {

cuda::CreateEngine* load_library() {
  // It lies beside the program or the Python module, or in an installation's lib.
  Dl_info own{};
  ::dladdr(reinterpret_cast<void*>(&load_library), &own);
  std::error_code unknown;
  std::string fault = "this build has no CUDA encoder";
  for (const Path& binary : {Path(own.dli_fname), std::filesystem::read_symlink("/proc/self/exe", unknown)}) {
    for (const char* folder : {".", "../lib"}) {
      const Path file = binary.parent_path() / folder / "libverselens_cuda.so";
      if (!binary.is_absolute() || !exists(file)) continue;
      if (void* library = ::dlopen(file.c_str(), RTLD_NOW))
        return reinterpret_cast<cuda::CreateEngine*>(::dlsym(library, "verselens_create_engine"));
      fault = fmt::format("the CUDA encoder cannot be loaded ({})", ::dlerror());
    }
  }
  throw InputError(fault, "Build where CUDA's nvcc is on the PATH, or use --device cpu.");
}

}  // namespace

Gpu::Gpu(const Model& model) : shape_(model.shape) {
  const std::size_t head = shape_.hidden / shape_.heads;
  if (shape_.bottleneck > 0 || model.is_colbert() || (head != 32 && head != 64) || shape_.hidden > cuda::kWidest ||
      model.max_tokens > cuda::kBatchTokens)
    throw InputError(fmt::format("the CUDA encoder cannot run {}", model.display_name()),
                     "It takes BERT and XLM-RoBERTa up to 1,024 wide, with heads of 32 or 64. Use --device cpu.");
  cuda::CreateEngine* const create = load_library();
  const Weights weights(model);
  std::deque<Buffer<float>> kept;
  const auto keep = [&](std::span<const float> values) {
    return cuda::Values{kept.emplace_back(values.begin(), values.end()).data(), values.size()};
  };
  const auto keep_norm = [&](const LayerNorm& norm) {
    return cuda::Affine{keep(norm.gain.values()), keep(norm.shift.values())};
  };
  std::vector<cuda::Layer> layers(shape_.layers);
  for (std::size_t i = 0; i < layers.size(); ++i) {
    for (std::size_t part = 0; part < kParts; ++part) {
      const LinearWeights linear = weights.linear(i, part);
      layers[i].linear[part] = {keep(linear.weights.values()), keep(linear.bias)};
    }
    layers[i].after_attention = keep_norm(weights.attention_norm(i));
    layers[i].after_feed_forward = keep_norm(weights.output_norm(i));
  }
  const Matrix words = weights.table("word").matrix();
  const cuda::Network network{.heads = static_cast<int>(shape_.heads),
                              .hidden = static_cast<int>(shape_.hidden),
                              .feed_forward = static_cast<int>(shape_.feed_forward),
                              .epsilon = shape_.layer_norm_epsilon,
                              .pooling = static_cast<cuda::Pooling>(model.pooling),
                              .words = {words.data(), words.values().size()},
                              .positions = keep(weights.positions().values()),
                              .after_embedding = keep_norm(weights.embedding_norm()),
                              .layers = layers.data(),
                              .layer_count = layers.size()};
  const char* fault = nullptr;
  engine_.reset(create(network, fault));
  if (!engine_)
    throw InputError(fmt::format("no GPU can be used: {}", fault), "Check it with nvidia-smi, or use --device cpu.");
}

void Gpu::run(const TokenBatch& batch, float* vectors) const {
  const std::vector<std::int32_t> positions = batch.positions(shape_);
  for (std::size_t text = 0; text < batch.texts();) {
    const std::size_t first = batch.starts[text];
    float* const out = vectors + text * shape_.hidden;
    std::vector<std::int32_t> starts{0};
    while (text < batch.texts() && batch.starts[text + 1] - first <= cuda::kBatchTokens)
      starts.push_back(static_cast<std::int32_t>(batch.starts[++text] - first));
    if (const char* fault = engine_->run(
            {&batch.ids[first], &positions[first], starts.data(), static_cast<int>(starts.size() - 1)}, out))
      throw Error(fmt::format("the GPU failed: {}", fault), "Check it with nvidia-smi, or use --device cpu.");
  }
}

}  // namespace vl
