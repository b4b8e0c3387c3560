// reduction, baseline: one atomic addition for each element.
//
// The loads are coalesced, but every thread of the grid then queues at the same address.

constexpr int threads = 256;

__global__ void add_each(const float* in, float* total, int n) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n) atomicAdd(total, in[i]);
}

void sum(const float* in, float* total, int n) {
  cudaMemsetAsync(total, 0, sizeof(float));
  add_each<<<(n - 1) / threads + 1, threads>>>(in, total, n);
}
