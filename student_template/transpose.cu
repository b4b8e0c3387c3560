// Lab: transpose
//
// Transpose in (rows x cols) into out (cols x rows), so that both the reads and the writes of
// global memory are coalesced. Both arrays are in device memory, dense and row-major. Each
// extent is at least 1, and need not be a multiple of your tile's.
//
// labs/transpose/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check transpose.cu

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  // TODO 1: declare a __shared__ tile, and read this block's part of `in` into it.
  // TODO 2: decide where the block's threads must wait for one another, and why.
  // TODO 3: write the tile to its place in `out`.
  // TODO 4: which shared memory banks does a warp touch in each phase? Remove any conflicts.
}

void transpose(const float* in, float* out, int rows, int cols) {
  // TODO 5: choose a block, and a grid that covers the matrix at every size.
  const dim3 block(1, 1);
  const dim3 grid(1, 1);
  transpose_kernel<<<grid, block>>>(in, out, rows, cols);
}
