__global__ void reverse_kernel(const float* in, float* out, int n) {
  const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 1 < n) {
    const float2 pair = *reinterpret_cast<const float2*>(in + i);
    out[n - 1 - i] = pair.x;
    out[n - 2 - i] = pair.y;
  }
  if (i + 1 == n) out[0] = in[i];
}

void reverse(const float* in, float* out, int n) {
  const int blocks = (n + 127) / 128;
  reverse_kernel<<<blocks, 64>>>(in, out, n);
}
