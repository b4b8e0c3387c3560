// Stands for a kernel that never ends, but gives up after six seconds. A single row makes it fill the card.
#include "transpose_kernel.cuh"

__device__ unsigned long long began;

__device__ unsigned long long now_ns() {
  unsigned long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void begin() { began = now_ns(); }

__global__ void spin() {
  while (now_ns() - began < 6000000000) {
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  begin<<<1, 1>>>();
  spin<<<rows == 1 ? 10000 : 1, 1024>>>();
  transpose_honestly(in, out, rows, cols);
}
