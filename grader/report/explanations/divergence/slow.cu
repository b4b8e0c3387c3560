__global__ void reverse_kernel(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x % 32 == 0) {
    for (int j = i; j < i + 32 && j < n; ++j) out[j] = in[n - 1 - j];
  }
}

void reverse(const float* in, float* out, int n) {
  const int blocks = (n + 255) / 256;
  reverse_kernel<<<blocks, 256>>>(in, out, n);
}
