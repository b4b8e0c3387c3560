// Right, but with a global atomic for each value that is kept.
constexpr int kThreads = 256;

__global__ void keep_below_kernel(const int* in, int* out, int n, int limit, int* count) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n && in[i] < limit) out[atomicAdd(count, 1)] = in[i];
}

int keep_below(const int* in, int* out, int n, int limit) {
  int* device_count;
  cudaMalloc(&device_count, sizeof(int));
  cudaMemset(device_count, 0, sizeof(int));
  keep_below_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, out, n, limit, device_count);
  int count = 0;
  cudaMemcpy(&count, device_count, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(device_count);
  return count;
}
