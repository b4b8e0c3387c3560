// Lab: matmul-tensor
//
// Multiply two matrices of halves on the tensor cores, with sums in single precision:
//
//     c (m x n) = a (m x k) * b (k x n)
//
// All three are in device memory, dense and row-major; c arrives with unspecified contents.
// Each extent is at least 1, and need not be a multiple of 16.
//
// labs/matmul-tensor/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check matmul-tensor.cu

#include <cuda_fp16.h>
#include <mma.h>

__global__ void matmul_kernel(const __half* a, const __half* b, float* c, int m, int n, int k) {
  // TODO 1: work out which fragments of c this warp stands for, and clear their sums.
  // TODO 2: walk along k, loading a tile of a and a tile of b into shared memory each time.
  // TODO 3: load fragments from the tiles and multiply them. Where must the warps wait?
  // TODO 4: store the sums. What if a fragment hangs over the edge of c?
}

void matmul_tensor(const __half* a, const __half* b, float* c, int m, int n, int k) {
  // TODO 5: choose a block of whole warps, and a grid that covers c at every size.
  const dim3 block(32);
  const dim3 grid(1, 1);
  matmul_kernel<<<grid, block>>>(a, b, c, m, n, k);
}
