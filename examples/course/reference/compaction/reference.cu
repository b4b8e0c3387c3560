// A block numbers its kept values in shared memory, and reserves room for them all with one global atomic.
constexpr int kThreads = 256;

__global__ void keep_below_kernel(const int* in, int* out, int n, int limit, int* count) {
  __shared__ int block_count, block_start;
  if (threadIdx.x == 0) block_count = 0;
  __syncthreads();

  const int i = blockIdx.x * kThreads + threadIdx.x;
  const int value = i < n ? in[i] : limit;
  const bool keeps = value < limit;
  const int place = keeps ? atomicAdd(&block_count, 1) : 0;
  __syncthreads();

  if (threadIdx.x == 0) block_start = atomicAdd(count, block_count);
  __syncthreads();
  if (keeps) out[block_start + place] = value;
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
