__global__ void reverse_kernel(const float* in, float* out, int n) {
  for (int turn = 0; turn < 32; ++turn) {
    const int i = blockIdx.x * 8192 + turn * 256 + threadIdx.x;
    if (i < n) out[i] = in[n - 1 - i];
  }
}

void reverse(const float* in, float* out, int n) {
  const int blocks = (n + 8191) / 8192;
  reverse_kernel<<<blocks, 256>>>(in, out, n);
}
