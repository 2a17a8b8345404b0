#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "cuda/resources.cuh"
#include "cuda/warp.cuh"

// It needs warp.cuh before it.
#include "cuda/kernels.hpp"

namespace vl::cuda {
namespace {

constexpr int kWarps = 4;
constexpr std::size_t kWorkspace = 32 << 20;
/// While one batch runs, the next arrives and the last leaves.
constexpr int kStreams = 3;
/// A text has at least two tokens, and a tile takes three numbers.
constexpr std::size_t kMostTexts = kBatchTokens / 2;
constexpr std::size_t kInputSize = 2 * kBatchTokens + 4 * kMostTexts + 1;

using Halves = std::shared_ptr<Pair>;

VL_DEVICE int warp_number() { return blockIdx.x * kWarps + threadIdx.y; }
dim3 warps_for(std::size_t count, int across = 1) { return dim3((count + kWarps - 1) / kWarps, across); }
const dim3 kBlock(kLanes, kWarps);

struct Norm {
  const Pair* gain;
  const Pair* shift;
  int width;
  float epsilon;
};

__global__ void narrow_kernel(const float2* values, std::size_t pairs, Pair* out) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < pairs) out[i] = pack(values[i].x, values[i].y);
}

__global__ void embed_kernel(const int* ids, const int* positions, int tokens, const Pair* words, const Pair* places,
                             Norm norm, Pair* states) {
  const int token = warp_number();
  if (token >= tokens) return;
  add_and_normalize(threadIdx.x, words + std::size_t(ids[token]) * norm.width, places + positions[token] * norm.width,
                    norm.gain, norm.shift, norm.width, norm.epsilon, states + token * norm.width);
}

__global__ void residual_kernel(Pair* states, const Pair* update, int tokens, Norm norm) {
  const int at = warp_number() * norm.width;
  if (warp_number() < tokens)
    add_and_normalize(threadIdx.x, states + at, update + at, norm.gain, norm.shift, norm.width, norm.epsilon,
                      states + at);
}

template <int kChunks>
__global__ void attention_kernel(const Pair* projections, const QueryTile* tiles, int count, int width, Pair* mixed) {
  if (warp_number() < count) attend<kChunks>(threadIdx.x, projections, width, blockIdx.y, tiles[warp_number()], mixed);
}

__global__ void pool_kernel(const Pair* states, const int* starts, int texts, int width, Pooling pooling,
                            float* vectors) {
  const int text = warp_number();
  if (text < texts)
    pool(threadIdx.x, states + starts[text] * width, starts[text + 1] - starts[text], width, blockIdx.y * kLanes,
         pooling, vectors + text * 2 * width);
}

Halves upload(Values values) {
  const auto wide = on_device<float2>(values.size / 2);
  Halves halves = on_device<Pair>(values.size / 2);
  check(cudaMemcpy(wide.get(), values.data, values.size * sizeof(float), cudaMemcpyHostToDevice));
  narrow_kernel<<<(values.size / 2 + 255) / 256, 256>>>(wide.get(), values.size / 2, halves.get());
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  return halves;
}

struct DeviceAffine {
  explicit DeviceAffine(const Affine& affine) : weights(upload(affine.weights)), bias(upload(affine.bias)) {}
  Halves weights;
  Halves bias;
};

/// rows x weights^T + bias for a whole batch, in halves with float sums. cuBLAS sees each matrix transposed.
class Product {
 public:
  Product(cublasLtHandle_t blas, const Affine& linear, bool ends_in_gelu) : blas_(blas), values_(linear) {
    const std::size_t outputs = linear.bias.size;
    const std::size_t inputs = linear.weights.size / outputs;
    const auto layout = [](std::size_t rows, std::size_t columns) {
      return create<cublasLtMatrixLayout_t>(cublasLtMatrixLayoutCreate, cublasLtMatrixLayoutDestroy, CUDA_R_16F, rows,
                                            columns, rows);
    };
    layouts_ = {layout(inputs, outputs), layout(inputs, kBatchTokens), layout(outputs, kBatchTokens)};
    operation_ = create<cublasLtMatmulDesc_t>(cublasLtMatmulDescCreate, cublasLtMatmulDescDestroy, CUBLAS_COMPUTE_32F,
                                              CUDA_R_32F);
    const auto set = [&](cublasLtMatmulDescAttributes_t name, auto value) {
      check(cublasLtMatmulDescSetAttribute(operation_.get(), name, &value, sizeof value));
    };
    set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    // This GELU is the tanh form, which is within a half's rounding of the erf form.
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, ends_in_gelu ? CUBLASLT_EPILOGUE_GELU_BIAS : CUBLASLT_EPILOGUE_BIAS);
    set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, values_.bias.get());

    const auto wishes =
        create<cublasLtMatmulPreference_t>(cublasLtMatmulPreferenceCreate, cublasLtMatmulPreferenceDestroy);
    const auto wish = [&](cublasLtMatmulPreferenceAttributes_t name, auto value) {
      check(cublasLtMatmulPreferenceSetAttribute(wishes.get(), name, &value, sizeof value));
    };
    wish(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, std::uint64_t{kWorkspace});
    wish(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
         std::uint32_t{CUBLASLT_REDUCTION_SCHEME_NONE});  // No sum is split.
    int found = 0;
    check(cublasLtMatmulAlgoGetHeuristic(blas, operation_.get(), layouts_[0].get(), layouts_[1].get(),
                                         layouts_[2].get(), layouts_[2].get(), wishes.get(), 1, &plan_, &found));
    if (found == 0) throw Fault{"cuBLASLt has no product for this model"};
  }

  void run(const Pair* rows, Pair* result, void* workspace, cudaStream_t stream) const {
    const float one = 1;
    const float zero = 0;
    check(cublasLtMatmul(blas_, operation_.get(), &one, values_.weights.get(), layouts_[0].get(), rows,
                         layouts_[1].get(), &zero, result, layouts_[2].get(), result, layouts_[2].get(), &plan_.algo,
                         workspace, kWorkspace, stream));
  }

 private:
  cublasLtHandle_t blas_;
  DeviceAffine values_;
  Owned<cublasLtMatmulDesc_t> operation_;
  std::array<Owned<cublasLtMatrixLayout_t>, 3> layouts_;
  cublasLtMatmulHeuristicResult_t plan_{};
};

/// A stream, with all that one batch needs.
struct Station {
  explicit Station(const Network& network)
      : stream(create<cudaStream_t>(cudaStreamCreateWithFlags, cudaStreamDestroy, cudaStreamNonBlocking)),
        host_input(pinned<int>(kInputSize)),
        input(on_device<int>(kInputSize)),
        host_vectors(pinned<float>(kMostTexts * network.hidden)),
        vectors(on_device<float>(kMostTexts * network.hidden)),
        states(on_device<Pair>(kBatchTokens * network.hidden / 2)),
        mixed(on_device<Pair>(kBatchTokens * network.hidden / 2)),
        update(on_device<Pair>(kBatchTokens * network.hidden / 2)),
        wide(on_device<Pair>(kBatchTokens * std::max(3 * network.hidden, network.feed_forward) / 2)),
        workspace(on_device<char>(kWorkspace)) {}

  Owned<cudaStream_t> stream;
  std::shared_ptr<int> host_input, input;
  std::shared_ptr<float> host_vectors, vectors;
  Halves states, mixed, update, wide;
  std::shared_ptr<char> workspace;
};

class CudaEngine final : public Engine {
 public:
  explicit CudaEngine(const Network& network)
      : shape_(network),
        blas_(create<cublasLtHandle_t>(cublasLtCreate, cublasLtDestroy)),
        words_(upload(network.words)),
        positions_(upload(network.positions)) {
    norms_.emplace_back(network.after_embedding);
    for (std::size_t i = 0; i < network.layer_count; ++i) {
      const Layer& layer = network.layers[i];
      for (int part = 0; part < 4; ++part) products_.emplace_back(blas_.get(), layer.linear[part], part == 2);
      norms_.emplace_back(layer.after_attention);
      norms_.emplace_back(layer.after_feed_forward);
    }
    for (int i = 0; i < kStreams; ++i) idle_.push_back(std::make_unique<Station>(network));
    check(cudaDeviceSynchronize());
  }

  const char* run(const Batch& batch, float* vectors) override {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return !idle_.empty(); });
    std::unique_ptr<Station> station = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();
    const char* message = nullptr;
    try {
      run_at(*station, batch, vectors);
    } catch (const Fault& fault) {
      message = fault.message;
    }
    lock.lock();
    idle_.push_back(std::move(station));
    freed_.notify_one();
    return message;
  }

 private:
  Norm norm(std::size_t i) const {
    return {norms_[i].weights.get(), norms_[i].bias.get(), shape_.hidden / 2, shape_.epsilon};
  }

  void run_at(const Station& station, const Batch& batch, float* vectors) const {
    const int tokens = batch.starts[batch.texts];
    const int width = shape_.hidden / 2;
    cudaStream_t stream = station.stream.get();
    // One copy carries the ids, the positions, the starts and the tiles.
    int* end =
        std::copy_n(batch.starts, batch.texts + 1,
                    std::copy_n(batch.positions, tokens, std::copy_n(batch.ids, tokens, station.host_input.get())));
    int tile_count = 0;
    for (int text = 0; text < batch.texts; ++text) {
      for (int first = batch.starts[text]; first < batch.starts[text + 1]; first += kTile, ++tile_count) {
        for (const int number : {first, batch.starts[text], batch.starts[text + 1]}) *end++ = number;
      }
    }
    const int* ids = station.input.get();
    const int* starts = ids + 2 * tokens;
    const auto* tiles = reinterpret_cast<const QueryTile*>(starts + batch.texts + 1);
    check(cudaMemcpyAsync(station.input.get(), station.host_input.get(), (end - station.host_input.get()) * sizeof(int),
                          cudaMemcpyHostToDevice, stream));

    Pair* const states = station.states.get();
    const auto multiply = [&](std::size_t i, const Halves& rows, const Halves& result) {
      products_[i].run(rows.get(), result.get(), station.workspace.get(), stream);
    };
    const auto attention = shape_.hidden == 32 * shape_.heads ? attention_kernel<1> : attention_kernel<2>;
    embed_kernel<<<warps_for(tokens), kBlock, 0, stream>>>(ids, ids + tokens, tokens, words_.get(), positions_.get(),
                                                           norm(0), states);
    for (std::size_t layer = 0; layer < shape_.layer_count; ++layer) {
      multiply(4 * layer, station.states, station.wide);
      attention<<<warps_for(tile_count, shape_.heads), kBlock, 0, stream>>>(station.wide.get(), tiles, tile_count,
                                                                            width, station.mixed.get());
      multiply(4 * layer + 1, station.mixed, station.update);
      residual_kernel<<<warps_for(tokens), kBlock, 0, stream>>>(states, station.update.get(), tokens,
                                                                norm(2 * layer + 1));
      multiply(4 * layer + 2, station.states, station.wide);
      multiply(4 * layer + 3, station.wide, station.update);
      residual_kernel<<<warps_for(tokens), kBlock, 0, stream>>>(states, station.update.get(), tokens,
                                                                norm(2 * layer + 2));
    }
    pool_kernel<<<warps_for(batch.texts, width / kLanes), kBlock, 0, stream>>>(states, starts, batch.texts, width,
                                                                               shape_.pooling, station.vectors.get());
    check(cudaGetLastError());
    const std::size_t values = std::size_t(batch.texts) * shape_.hidden;
    check(cudaMemcpyAsync(station.host_vectors.get(), station.vectors.get(), values * sizeof(float),
                          cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    std::copy_n(station.host_vectors.get(), values, vectors);
  }

  /// Its pointers are no longer valid.
  Network shape_;
  Owned<cublasLtHandle_t> blas_;
  Halves words_;
  Halves positions_;
  std::vector<DeviceAffine> norms_;
  std::vector<Product> products_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<std::unique_ptr<Station>> idle_;
};

}  // namespace

extern "C" Engine* verselens_create_engine(const Network& network, const char*& fault) {
  try {
    int major = 0;
    check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
    if (major < 8) throw Fault{"it is older than the Ampere generation"};
    return new CudaEngine(network);
  } catch (const Fault& failure) {
    fault = failure.message;
    return nullptr;
  }
}

}  // namespace vl::cuda
