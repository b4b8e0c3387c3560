// Lab: transpose-inplace
//
// Turn the n x n matrix a into its own transpose, without a second matrix, so that both the
// reads and the writes of global memory are coalesced. a is in device memory, dense and
// row-major. n is at least 1, and need not be a multiple of your tile's side.
//
// labs/transpose-inplace/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check transpose-inplace.cu

__global__ void transpose_kernel(int* a, int n) {
  // TODO 1: decide which elements this block owns. Blocks run in any order, so no block may
  //         read what another writes.
  // TODO 2: read those elements into shared memory.
  // TODO 3: decide where the block's threads must wait for one another, and why.
  // TODO 4: write them to their new places. Does the diagonal need care?
}

void transpose_inplace(int* a, int n) {
  // TODO 5: choose a block, and a grid that covers the matrix at every size.
  const dim3 block(1, 1);
  const dim3 grid(1, 1);
  transpose_kernel<<<grid, block>>>(a, n);
}
