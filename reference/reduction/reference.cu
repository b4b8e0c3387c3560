// reduction, reference: a few elements for each thread, a tree in shared memory, and one atomic for each block.

constexpr int threads = 256;  // A power of two, so that the tree halves evenly.
constexpr int per_thread = 4;
constexpr int per_block = threads * per_thread;

__global__ void add_by_tree(const float* in, float* total, int n) {
  __shared__ float partial[threads];
  const int t = threadIdx.x;

  // Neighbouring threads load neighbouring elements. A thread beyond the end stays, and contributes zero.
  float mine = 0;
  for (int j = 0; j < per_thread; ++j) {
    const int i = blockIdx.x * per_block + j * threads + t;
    if (i < n) mine += in[i];
  }
  partial[t] = mine;
  __syncthreads();

  // Fold the upper half onto the lower, which keeps the working threads together and free of bank conflicts.
  for (int stride = threads / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();  // The next level reads what this one wrote.
  }

  if (t == 0) atomicAdd(total, partial[0]);
}

void sum(const float* in, float* total, int n) {
  // Blocks run in any order, so none of them can clear the total for the rest.
  cudaMemsetAsync(total, 0, sizeof(float));
  add_by_tree<<<(n - 1) / per_block + 1, threads>>>(in, total, n);
}
