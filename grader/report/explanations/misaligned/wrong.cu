__global__ void reverse_kernel(const float* in, float* out, int n) {
  const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 1 < n) {
    const float2 pair = *reinterpret_cast<const float2*>(in + n - 2 - i);
    out[i] = pair.y;
    out[i + 1] = pair.x;
  }
  if (i + 1 == n) out[i] = in[0];
}

void reverse(const float* in, float* out, int n) {
  const int blocks = (n + 127) / 128;
  reverse_kernel<<<blocks, 64>>>(in, out, n);
}
