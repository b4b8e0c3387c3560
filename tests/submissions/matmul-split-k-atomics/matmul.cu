// expect: pass plain
// about: Slices of k add atomically onto an output that is zeroed first.
__global__ void slice(const float* a, const float* b, float* c, int m, int n, int k) {
  int col = blockIdx.x * 32 + threadIdx.x;
  int row = blockIdx.y * 4 + threadIdx.y;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = blockIdx.z; i < k; i += gridDim.z) sum += a[row * k + i] * b[i * n + col];
  atomicAdd(&c[row * n + col], sum);
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  cudaMemset(c, 0, sizeof(float) * m * n);
  slice<<<dim3((n + 31) / 32, (m + 3) / 4, 3), dim3(32, 4)>>>(a, b, c, m, n, k);
}
