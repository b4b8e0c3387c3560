// What a good student writes: a few elements per thread, a tree in shared memory, and one atomic per block.
constexpr int kThreads = 256;  // a power of two, so that the tree halves evenly
constexpr int kPerThread = 4;
constexpr int kPerBlock = kThreads * kPerThread;

__global__ void add_by_tree(const float* in, float* total, int n) {
  __shared__ float partial[kThreads];
  const int t = threadIdx.x;

  // Neighbouring threads load neighbouring elements. A thread beyond the end stays, and contributes zero.
  float mine = 0;
  for (int j = 0; j < kPerThread; ++j) {
    const unsigned i = blockIdx.x * kPerBlock + j * kThreads + t;
    if (i < n) mine += in[i];
  }
  partial[t] = mine;
  __syncthreads();

  // Fold the upper half onto the lower, which keeps the working threads together and free of bank conflicts.
  for (int stride = kThreads / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();  // the next level reads what this one wrote
  }

  if (t == 0) atomicAdd(total, partial[0]);
}

void sum(const float* in, float* total, int n) {
  // Blocks run in any order, so none of them can clear the total for the rest.
  cudaMemsetAsync(total, 0, sizeof(float));
  add_by_tree<<<(n - 1) / kPerBlock + 1, kThreads>>>(in, total, n);
}
