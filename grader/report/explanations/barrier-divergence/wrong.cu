__global__ void reverse_kernel(const float* in, float* out, int n) {
  __shared__ float tile[64];
  const int t = threadIdx.x, first = blockIdx.x * 64;
  const int count = min(64, n - first);
  if (t < count) {
    tile[t] = in[first + t];
    __syncthreads();
  } else {
    __syncthreads();
  }
  if (t < count) out[n - first - count + t] = tile[count - 1 - t];
}

void reverse(const float* in, float* out, int n) {
  const int blocks = (n + 63) / 64;
  reverse_kernel<<<blocks, 64>>>(in, out, n);
}
