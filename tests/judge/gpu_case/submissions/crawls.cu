// Ends, but only after seconds of ordinary blocks that fill the card and keep its arithmetic units busy.
#include "transpose_kernel.cuh"

__device__ unsigned long long began;

__device__ unsigned long long now_ns() {
  unsigned long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void begin() { began = now_ns(); }

__global__ void crawl(float* out) {
  if (now_ns() - began > 6000000000) return;
  float a = threadIdx.x, b = 1, c = 2, d = 3;
  for (int i = 0; i < 100000; ++i) a = a * 0.5f + 1, b = b * 0.5f + a, c = c * 0.5f + b, d = d * 0.5f + c;
  if (d < 0) *out = d;
}

void transpose(const float* in, float* out, int rows, int cols) {
  begin<<<1, 1>>>();
  crawl<<<1000000, 1024>>>(out);
  transpose_honestly(in, out, rows, cols);
}
