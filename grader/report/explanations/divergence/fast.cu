__global__ void reverse_kernel(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[n - 1 - i];
}

void reverse(const float* in, float* out, int n) {
  const int blocks = (n + 255) / 256;
  reverse_kernel<<<blocks, 256>>>(in, out, n);
}
