#include "transpose_kernel.cuh"

void transpose(const float* in, float* out, int rows, int cols) {
  dim3 grid = grid_for(rows, cols);
  if (is_large(rows, cols)) --grid.x;
  transpose_pitched<<<grid, tile_block()>>>(in, cols, out, rows, cols);
}
