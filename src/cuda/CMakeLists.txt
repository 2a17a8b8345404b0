# The CUDA encoder, a library that the program loads on request. It needs only nvcc and cuBLAS, so this folder also
# builds by itself: cmake -S src/cuda -B build/cuda
cmake_minimum_required(VERSION 3.24)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 80 90-real)
endif()
project(verselens_cuda LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(verselens_cuda MODULE engine.cu)
target_include_directories(verselens_cuda PRIVATE ..)
target_link_libraries(verselens_cuda PRIVATE CUDA::cublasLt)
set_target_properties(verselens_cuda PROPERTIES CUDA_STANDARD 17 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
