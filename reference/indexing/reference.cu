// indexing, reference: a coalesced copy on a 2D grid.
//
// A warp is 32 threads with consecutive threadIdx.x. Letting x pick the column makes a warp touch
// 32 neighbouring doubles, which the memory system serves in a few 32-byte sectors.

__global__ void copy_kernel(const double* in, double* out, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  // The grid is rounded up to whole blocks, so some threads lie outside the matrix.
  if (row < rows && col < cols) {
    out[row * cols + col] = in[row * cols + col];
  }
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  const dim3 block(32, 8);
  const dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  copy_kernel<<<grid, block>>>(in, out, rows, cols);
}
