#pragma once

#include <cublasLt.h>
#include <cuda_runtime.h>

#include <memory>
#include <type_traits>

// Owners of CUDA's objects.
namespace vl::cuda {

struct Fault {
  const char* message;
};

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw Fault{cudaGetErrorString(status)};
}

inline void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw Fault{cublasLtGetStatusString(status)};
}

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

template <class Handle, class Create, class Destroy, class... Arguments>
Owned<Handle> create(Create make, Destroy destroy, Arguments... arguments) {
  Handle handle{};
  check(make(&handle, arguments...));
  return {handle, destroy};
}

/// Zeroed, so that the rows of a batch that no text fills hold numbers.
template <class T>
std::shared_ptr<T> on_device(std::size_t count) {
  void* data = nullptr;
  check(cudaMalloc(&data, count * sizeof(T)));
  std::shared_ptr<T> owned(static_cast<T*>(data), cudaFree);
  check(cudaMemset(data, 0, count * sizeof(T)));
  return owned;
}

/// Host memory that copies need not wait for.
template <class T>
std::shared_ptr<T> pinned(std::size_t count) {
  void* data = nullptr;
  check(cudaMallocHost(&data, count * sizeof(T)));
  return {static_cast<T*>(data), cudaFreeHost};
}

}  // namespace vl::cuda
