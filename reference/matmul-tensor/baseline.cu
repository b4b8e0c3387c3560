// matmul-tensor, baseline: the tiled product of the matmul lab, with no tensor cores.
//
// Each value becomes a float on its way into the tile, and each thread makes one multiply-add at a time.

#include <cuda_fp16.h>

constexpr int tile = 32;

__global__ void matmul_kernel(const __half* a, const __half* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];

  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int col = blockIdx.x * tile + tx;
  const int row = blockIdx.y * tile + ty;

  float sum = 0.0f;
  for (int k0 = 0; k0 < k; k0 += tile) {
    a_tile[ty][tx] = (row < m && k0 + tx < k) ? __half2float(a[row * k + k0 + tx]) : 0.0f;
    b_tile[ty][tx] = (k0 + ty < k && col < n) ? __half2float(b[(k0 + ty) * n + col]) : 0.0f;
    __syncthreads();  // Each thread is about to read a row and a column that other threads wrote.
    for (int i = 0; i < tile; ++i) {
      sum += a_tile[ty][i] * b_tile[i][tx];
    }
    __syncthreads();  // A fast thread must not load the next tiles while a slow one still reads these.
  }

  if (row < m && col < n) {
    c[row * n + col] = sum;
  }
}

void matmul_tensor(const __half* a, const __half* b, float* c, int m, int n, int k) {
  const dim3 block(tile, tile);
  const dim3 grid((n + tile - 1) / tile, (m + tile - 1) / tile);
  matmul_kernel<<<grid, block>>>(a, b, c, m, n, k);
}
