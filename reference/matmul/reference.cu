// matmul, reference: 32 x 32 tiles in shared memory.
//
// A block computes one tile of c. It walks along k, and at each stop its threads load one tile of
// a and one of b, an element each. Every loaded value is then used by 32 threads, so the kernel
// makes 32 times fewer global loads than the plain one.

constexpr int tile = 32;

__global__ void matmul_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];

  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int col = blockIdx.x * tile + tx;
  const int row = blockIdx.y * tile + ty;

  // Threads outside c must not return: they load for the others, and are expected at the barriers.
  float sum = 0.0f;
  for (int k0 = 0; k0 < k; k0 += tile) {
    // Where a tile hangs over the edge, zeros fill it and add nothing to the sum.
    a_tile[ty][tx] = (row < m && k0 + tx < k) ? a[row * k + k0 + tx] : 0.0f;
    b_tile[ty][tx] = (k0 + ty < k && col < n) ? b[(k0 + ty) * n + col] : 0.0f;
    // Each thread is about to read a row and a column that other threads wrote.
    __syncthreads();

    // A warp reads one word of a_tile (a broadcast) and one row of b_tile: no bank conflicts.
    for (int i = 0; i < tile; ++i) {
      sum += a_tile[ty][i] * b_tile[i][tx];
    }
    // A fast thread must not load the next tiles while a slow one still reads these.
    __syncthreads();
  }

  if (row < m && col < n) {
    c[row * n + col] = sum;
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block(tile, tile);
  const dim3 grid((n + tile - 1) / tile, (m + tile - 1) / tile);
  matmul_kernel<<<grid, block>>>(a, b, c, m, n, k);
}
