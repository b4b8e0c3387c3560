// expect: pass plain
// about: Another order of summation, with no fused multiply-add, is as honest as any.
__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
  int col = blockIdx.x * 16 + threadIdx.x;
  int row = blockIdx.y * 16 + threadIdx.y;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = k - 1; i >= 0; --i) sum = __fadd_rn(sum, __fmul_rn(a[row * k + i], b[i * n + col]));
  c[row * n + col] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  product<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(a, b, c, m, n, k);
}
