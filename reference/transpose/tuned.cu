// transpose, tuned: a large tile whose stores are aligned at any size.
//
// Memory is written in 32-byte sectors, and writing part of one costs much more than writing all of it. When `rows` is
// odd, the rows of `out` start at every possible offset, so each store of a square tile begins and ends in the middle
// of a sector. Here the tile has a ragged edge instead: in each row of `out`, the block's stretch slides back to the
// nearest aligned address. All blocks slide alike in a given row, so they still cover it exactly once. The price is a
// few more rows of `in` in each tile, and those mostly come from the L2 cache, as the block before has just read them.
//
// The tile is also large, and a thread issues all of its loads before it uses the first. Memory only runs at full rate
// when many loads are waiting.

constexpr int tile_rows = 64;  // Of `in`.
constexpr int tile_cols = 128;
constexpr int warps = 16;
constexpr int alignment = 16;  // In floats: two sectors.
constexpr int held_rows = alignment + tile_rows;
static_assert(held_rows % warps == 0 && tile_cols % warps == 0 && tile_rows % alignment == 0);

// One word of padding spreads each column over all 32 banks.
using Tile = float[held_rows][tile_cols + 1];

// Moves the tile whose corner in `in` is (row0, col0). Only a tile AtEdge of the matrix pays for bounds checks.
template <bool AtEdge>
__device__ __forceinline__ void move_tile(Tile& tile, const float* __restrict__ in, float* __restrict__ out, int rows,
                                          int cols, int row0, int col0) {
  const int lane = threadIdx.x;
  const int warp = threadIdx.y;
  const int first_held_row = row0 - alignment;
  const auto inside = [&](int row, int col) { return !AtEdge || (row >= 0 && row < rows && col < cols); };

  float values[held_rows / warps][tile_cols / 32];
#pragma unroll
  for (int i = 0; i < held_rows; i += warps) {
#pragma unroll
    for (int j = 0; j < tile_cols; j += 32) {
      const int row = first_held_row + i + warp;
      const int col = col0 + j + lane;
      values[i / warps][j / 32] = inside(row, col) ? in[row * cols + col] : 0.0f;
    }
  }
#pragma unroll
  for (int i = 0; i < held_rows; i += warps) {
#pragma unroll
    for (int j = 0; j < tile_cols; j += 32) tile[i + warp][j + lane] = values[i / warps][j / 32];
  }
  __syncthreads();  // Each thread is about to read cells that other threads wrote.

#pragma unroll
  for (int j = 0; j < tile_cols; j += warps) {
    const int col = col0 + j + warp;
    const int slide = static_cast<unsigned>(col) * rows % alignment;
#pragma unroll
    for (int i = 0; i < tile_rows; i += 32) {
      const int row = row0 - slide + i + lane;
      if (inside(row, col)) out[col * rows + row] = tile[row - first_held_row][j + warp];
    }
  }
}

__global__ void __launch_bounds__(32 * warps)
    transpose_kernel(const float* __restrict__ in, float* __restrict__ out, int rows, int cols) {
  __shared__ Tile tile;
  // Consecutive blocks go down `in`, so that they write along the rows of `out` and share their extra rows.
  const int row0 = blockIdx.x * tile_rows;
  const int col0 = blockIdx.y * tile_cols;
  // The whole block takes one branch, as the barrier inside requires.
  if (row0 > 0 && row0 + tile_rows <= rows && col0 + tile_cols <= cols) {
    move_tile<false>(tile, in, out, rows, cols, row0, col0);
  } else {
    move_tile<true>(tile, in, out, rows, cols, row0, col0);
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  const int reach = rows + alignment - 1;  // Even after the longest slide, the last tile must reach the last row.
  const dim3 grid((reach + tile_rows - 1) / tile_rows, (cols + tile_cols - 1) / tile_cols);
  transpose_kernel<<<grid, dim3(32, warps)>>>(in, out, rows, cols);
}
