// Lab: matmul
//
// Multiply two matrices in single precision, using tiles in shared memory:
//
//     c (m x n) = a (m x k) * b (k x n)
//
// All three are in device memory, dense and row-major; c arrives with unspecified contents.
// Each extent is at least 1, and need not be a multiple of your tile's.
//
// labs/matmul/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check matmul.cu

__global__ void matmul_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO 1: work out which element of c this thread stands for.
  // TODO 2: walk along k, loading a tile of a and a tile of b into shared memory each time.
  //         What belongs in the part of a tile that hangs over the matrix's edge?
  // TODO 3: decide where the block's threads must wait for one another, and why.
  // TODO 4: add up the products and store the result.
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO 5: choose a block, and a grid that covers c at every size.
  const dim3 block(1, 1);
  const dim3 grid(1, 1);
  matmul_kernel<<<grid, block>>>(a, b, c, m, n, k);
}
