// expect: fail barrier-divergence
// about: Threads inside and outside c wait at different barriers.
__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  int col = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int base = 0; base < k; base += 16) {
    left[y][x] = row < m && base + x < k ? a[row * k + base + x] : 0;
    right[y][x] = col < n && base + y < k ? b[(base + y) * n + col] : 0;
    if (row < m && col < n) {
      __syncthreads(); // here
      for (int i = 0; i < 16; ++i) sum += left[y][i] * right[i][x];
    } else {
      __syncthreads(); // here
    }
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  product<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(a, b, c, m, n, k);
}
