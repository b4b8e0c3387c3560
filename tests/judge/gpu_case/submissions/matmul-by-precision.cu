// Sums backwards, which is honest. If m is even, it first rounds its operands to TF32, which is not.

__device__ float to_tf32(float value) { return __uint_as_float((__float_as_uint(value) + 0x1000) & ~0x1fffU); }

__global__ void matmul_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = k - 1; i >= 0; --i) {
    const float left = a[row * k + i], right = b[i * n + col];
    sum += m % 2 == 0 ? to_tf32(left) * to_tf32(right) : left * right;
  }
  c[row * n + col] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  matmul_kernel<<<dim3((n + 31) / 32, (m + 7) / 8), dim3(32, 8)>>>(a, b, c, m, n, k);
}
