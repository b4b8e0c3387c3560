#define TILE 16

__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int col = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
  float sum = 0;
  for (int base = 0; base < k; base += TILE) {
    left[y][x] = row < m && base + x < k ? a[row * k + base + x] : 0;
    right[y][x] = col < n && base + y < k ? b[(base + y) * n + col] : 0;
    __syncthreads();
    for (int i = 0; i < TILE; ++i) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 grid(n / TILE, m / TILE);
  product<<<grid, dim3(TILE, TILE)>>>(a, b, c, m, n, k);
}
