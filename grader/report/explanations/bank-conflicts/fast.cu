__global__ void reverse_kernel(const float* in, float* out, int n) {
  __shared__ float tile[32][33];
  const int x = threadIdx.x, first = blockIdx.x * 1024;
  for (int y = threadIdx.y; y < 32; y += 8) {
    const int from = n - first - 1024 + y * 32 + x;
    tile[x][y] = from >= 0 ? in[from] : 0;
  }
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) {
    const int to = first + y * 32 + x;
    if (to < n) out[to] = tile[31 - x][31 - y];
  }
}

void reverse(const float* in, float* out, int n) {
  const int blocks = (n + 1023) / 1024;
  reverse_kernel<<<blocks, dim3(32, 8)>>>(in, out, n);
}
