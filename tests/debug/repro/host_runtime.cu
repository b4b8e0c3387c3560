// Enough of the CUDA runtime, in host memory, to run an exported driver against a function that launches nothing.
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <cstring>

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  *pointer = std::malloc(bytes);
  return cudaSuccess;
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes) { return cudaMalloc(pointer, bytes); }

cudaError_t cudaFree(void* pointer) {
  std::free(pointer);
  return cudaSuccess;
}
cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind /*kind*/) {
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}
cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t /*error*/) { return "an error"; }

/// The product, with the mistake that the variable MISTAKE names.
void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const auto makes = [](const char* mistake) { return std::strcmp(std::getenv("MISTAKE"), mistake) == 0; };
  if (makes("exit")) std::exit(0);
  const float unit = 0x1p-24F * static_cast<float>(k);
  for (int i = 0; i < m * n - (makes("last") ? 1 : 0); ++i) {
    double sum = 0;
    for (int term = 0; term < k; ++term) sum += static_cast<double>(a[i / n * k + term]) * b[term * n + i % n];
    c[i] = static_cast<float>(sum) + (makes("drift") ? 8 * unit : 0);
  }
  if (makes("within")) c[1] += 30 * unit;
  if (makes("beyond")) c[1] += 34 * unit;
  if (makes("input")) const_cast<float*>(b)[0] = 2;
}
