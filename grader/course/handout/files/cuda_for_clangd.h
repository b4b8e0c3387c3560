// What nvcc includes before every file, for clangd. This file is never compiled.
//
// clang finds only toolkits that are older than itself, and none from pip. So .clangd turns that search off, and this
// includes clang's own wrapper of CUDA's headers, with what the wrapper expects and newer toolkits lack.
#pragma once
#pragma clang system_header

// CUDA 12 dropped texture references, which the wrapper of an older clang still names.
#if __clang_major__ < 16
template <class Texel, int Dimensions, auto Mode>
struct texture;
#endif

#include <__clang_cuda_runtime_wrapper.h>

// clang checks the part between <<< and >>> as a call of this.
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0);
