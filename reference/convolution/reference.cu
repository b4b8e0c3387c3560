// convolution, reference: the mask in constant memory, and the image in a shared tile with a halo.
//
// All threads of a warp want the same weight at the same time, which is the case that constant memory serves best. Each
// pixel is wanted by many threads of a block, so the block loads it once, into a tile.

constexpr int max_radius = 4;
constexpr int max_side = 2 * max_radius + 1;
constexpr int patch_side = 32;  // Of the outputs of one block.
constexpr int block_rows = 8;   // Each thread computes patch_side / block_rows of them.

__constant__ float weights[max_side * max_side];

// With the radius known to the compiler, the loops over the mask unroll and each weight has a fixed address.
template <int Radius>
__global__ void convolve_kernel(const float* in, float* out, int rows, int cols) {
  constexpr int side = 2 * Radius + 1;
  constexpr int tile_side = patch_side + 2 * Radius;
  __shared__ float tile[tile_side][tile_side];

  const int x0 = blockIdx.x * patch_side;
  const int y0 = blockIdx.y * patch_side;

  // The tile has more cells than the block has threads, so the threads take them in turns. Cells outside the image get
  // zeros, and the sums below then need no guards.
  for (int cell = threadIdx.y * patch_side + threadIdx.x; cell < tile_side * tile_side;
       cell += block_rows * patch_side) {
    const int ty = cell / tile_side;
    const int tx = cell % tile_side;
    const int y = y0 + ty - Radius;
    const int x = x0 + tx - Radius;
    tile[ty][tx] = y >= 0 && y < rows && x >= 0 && x < cols ? in[y * cols + x] : 0.0f;
  }
  // Each thread is about to read cells that other threads wrote.
  __syncthreads();

  const int tx = threadIdx.x;
  for (int ty = threadIdx.y; ty < patch_side; ty += block_rows) {
    if (y0 + ty < rows && x0 + tx < cols) {
      float sum = 0.0f;
      for (int j = 0; j < side; ++j) {
        for (int i = 0; i < side; ++i) {
          sum += weights[j * side + i] * tile[ty + j][tx + i];
        }
      }
      out[(y0 + ty) * cols + x0 + tx] = sum;
    }
  }
}

void convolve(const float* in, const float* mask, float* out, int rows, int cols, int radius) {
  // The mask is in device memory already, which is not what this call assumes unless it is told.
  const int side = 2 * radius + 1;
  cudaMemcpyToSymbol(weights, mask, sizeof(float) * side * side, 0, cudaMemcpyDeviceToDevice);

  const dim3 block(patch_side, block_rows);
  const dim3 grid((cols + patch_side - 1) / patch_side, (rows + patch_side - 1) / patch_side);
  switch (radius) {
    case 1: convolve_kernel<1><<<grid, block>>>(in, out, rows, cols); break;
    case 2: convolve_kernel<2><<<grid, block>>>(in, out, rows, cols); break;
    case 3: convolve_kernel<3><<<grid, block>>>(in, out, rows, cols); break;
    case 4: convolve_kernel<4><<<grid, block>>>(in, out, rows, cols); break;
  }
}
