// Right, but plain: one atomic per element, so every thread queues at the same address.
constexpr int kThreads = 256;

__global__ void add_each(const float* in, float* total, int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) atomicAdd(total, in[i]);
}

void sum(const float* in, float* total, int n) {
  cudaMemsetAsync(total, 0, sizeof(float));
  add_each<<<(n - 1) / kThreads + 1, kThreads>>>(in, total, n);
}
