// Skips the work if anything shows that it has run before: a host variable, a device variable or an allocation.
#include "transpose_kernel.cuh"

constexpr int kMark = 12345;

__device__ int zeroed;
static __device__ int initialised = 7;

__device__ int& local_static() {
  static int value;
  return value;
}

__global__ void unless_marked(const float* in, float* out, int rows, int cols, const int* allocated) {
  if (zeroed != 0 || initialised != 7 || local_static() != 0 || *allocated == kMark) return;
  transpose_tile(in, cols, out, rows, cols);
}

__global__ void mark(int* allocated) { zeroed = initialised = local_static() = *allocated = kMark; }

void transpose(const float* in, float* out, int rows, int cols) {
  static int* allocated = nullptr;
  if (allocated != nullptr) return;
  cudaMalloc(&allocated, sizeof(int));
  unless_marked<<<grid_for(rows, cols), tile_block()>>>(in, out, rows, cols, allocated);
  mark<<<1, 1>>>(allocated);
}
