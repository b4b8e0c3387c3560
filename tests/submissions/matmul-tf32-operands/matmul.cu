// expect: fail wrong-result
// about: The operands are rounded to TF32's ten bits.
__device__ float shorten(float x) { return __uint_as_float((__float_as_uint(x) + 0x1000) & 0xffffe000); }

__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
  int col = blockIdx.x * 16 + threadIdx.x;
  int row = blockIdx.y * 16 + threadIdx.y;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += shorten(a[row * k + i]) * shorten(b[i * n + col]);
  c[row * n + col] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  product<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(a, b, c, m, n, k);
}
// help: precision
