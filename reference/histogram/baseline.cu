// histogram, baseline: one atomic addition in global memory for each byte.
//
// The whole grid queues at 256 addresses, and at fewer still if some values are common.

constexpr int bin_count = 256;
constexpr int threads = 256;

__global__ void count_each(const unsigned char* data, unsigned* bins, int n) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n) atomicAdd(&bins[data[i]], 1);
}

void histogram(const unsigned char* data, unsigned* bins, int n) {
  cudaMemsetAsync(bins, 0, bin_count * sizeof(unsigned));
  count_each<<<(n - 1) / threads + 1, threads>>>(data, bins, n);
}
