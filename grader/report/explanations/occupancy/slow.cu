__global__ void reverse_kernel(const float* in, float* out, int n) {
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) out[i] = in[n - 1 - i];
}

void reverse(const float* in, float* out, int n) {
  const int blocks = 1;
  reverse_kernel<<<blocks, 256>>>(in, out, n);
}
