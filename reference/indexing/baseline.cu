// indexing, baseline: right, but not coalesced.
//
// threadIdx.x picks the row, so the threads of a warp touch addresses a whole row apart.

__global__ void copy_kernel(const double* in, double* out, int rows, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) {
    out[row * cols + col] = in[row * cols + col];
  }
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  const dim3 block(32, 8);
  const dim3 grid((rows + block.x - 1) / block.x, (cols + block.y - 1) / block.y);
  copy_kernel<<<grid, block>>>(in, out, rows, cols);
}
