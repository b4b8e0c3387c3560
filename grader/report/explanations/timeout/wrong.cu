__global__ void reverse_kernel(const float* in, float* out, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = blockIdx.x * blockDim.x;
  for (int i = first; i < n; i += stride) out[i] = in[n - 1 - i];
}

void reverse(const float* in, float* out, int n) {
  const int blocks = 4;
  reverse_kernel<<<blocks, 64>>>(in, out, n);
}
