// transpose, reference: a padded 32 x 32 tile in shared memory.
//
// A block reads a tile of `in` row by row and writes a tile of `out` row by row, so both are
// coalesced. The turn from rows to columns happens in shared memory, where it is cheap.

constexpr int tile_side = 32;
constexpr int block_rows = 8;  // Each thread moves tile_side / block_rows elements.

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  // With rows of 32 words, a whole column would lie in one of the 32 banks, and a warp would
  // read it in 32 turns. One word of padding moves each row along by one bank.
  __shared__ float tile[tile_side][tile_side + 1];

  const int row0 = blockIdx.y * tile_side;
  const int col0 = blockIdx.x * tile_side;
  const int tx = threadIdx.x;

  for (int ty = threadIdx.y; ty < tile_side; ty += block_rows) {
    if (row0 + ty < rows && col0 + tx < cols) {
      tile[ty][tx] = in[(row0 + ty) * cols + col0 + tx];
    }
  }
  // Each thread is about to read cells that other threads wrote.
  __syncthreads();

  // tx now runs along a row of `out`, which is a column of the tile. The guard turns with it.
  for (int ty = threadIdx.y; ty < tile_side; ty += block_rows) {
    if (col0 + ty < cols && row0 + tx < rows) {
      out[(col0 + ty) * rows + row0 + tx] = tile[tx][ty];
    }
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  const dim3 block(tile_side, block_rows);
  const dim3 grid((cols + tile_side - 1) / tile_side, (rows + tile_side - 1) / tile_side);
  transpose_kernel<<<grid, block>>>(in, out, rows, cols);
}
