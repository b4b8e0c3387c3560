// histogram, reference: each block counts into bins of its own in shared memory, and adds them to the result once.

constexpr int bin_count = 256;
constexpr int threads = 256;
constexpr int per_block = 256 * threads;  // Many bytes for each bin, so that clearing and merging cost little.

__global__ void count_privately(const unsigned char* data, unsigned* bins, int n) {
  __shared__ unsigned counts[bin_count];
  for (int bin = threadIdx.x; bin < bin_count; bin += threads) counts[bin] = 0;
  __syncthreads();  // Any thread may count into any bin, so all must be clear.

  // Neighbouring threads load neighbouring bytes. The block's threads still share its bins, so they need atomics.
  const int first = blockIdx.x * per_block;
  const int length = min(per_block, n - first);
  for (int i = threadIdx.x; i < length; i += threads) atomicAdd(&counts[data[first + i]], 1);
  __syncthreads();  // A count is final only when every thread has finished.

  for (int bin = threadIdx.x; bin < bin_count; bin += threads) atomicAdd(&bins[bin], counts[bin]);
}

void histogram(const unsigned char* data, unsigned* bins, int n) {
  // Blocks run in any order, so none of them can clear the bins for the rest.
  cudaMemsetAsync(bins, 0, bin_count * sizeof(unsigned));
  count_privately<<<(n - 1) / per_block + 1, threads>>>(data, bins, n);
}
