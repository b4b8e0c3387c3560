// transpose-inplace, baseline: no tile.
//
// Each thread below the diagonal swaps its element with the mirror image. One side of the swap is
// coalesced; on the other, the threads of a warp touch addresses a whole row apart.

__global__ void transpose_kernel(int* a, int n) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && col < row) {
    const int below = a[row * n + col];
    a[row * n + col] = a[col * n + row];
    a[col * n + row] = below;
  }
}

void transpose_inplace(int* a, int n) {
  const dim3 block(32, 8);
  const dim3 grid((n + block.x - 1) / block.x, (n + block.y - 1) / block.y);
  transpose_kernel<<<grid, block>>>(a, n);
}
