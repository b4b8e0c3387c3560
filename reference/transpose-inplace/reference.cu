// transpose-inplace, reference: each block swaps a pair of tiles.
//
// A tile below the diagonal and its mirror image above it need each other's places. If two blocks
// shared that work, one could overwrite a tile before the other had read it. So one block owns
// both: it reads them into shared memory, then writes each, transposed, to the other's place.

constexpr int tile_side = 32;
constexpr int block_rows = 8;  // Each thread moves tile_side / block_rows elements of a tile.

// One word of padding spreads each column of a tile over all 32 banks.
using Tile = int[tile_side][tile_side + 1];

// Reads the tile whose corner is (row0, col0).
__device__ void load_tile(Tile& tile, const int* a, int n, int row0, int col0) {
  const int tx = threadIdx.x;
  for (int ty = threadIdx.y; ty < tile_side; ty += block_rows) {
    if (row0 + ty < n && col0 + tx < n) {
      tile[ty][tx] = a[(row0 + ty) * n + col0 + tx];
    }
  }
}

// Writes the transpose of a tile so that its corner is (row0, col0).
__device__ void store_transposed(const Tile& tile, int* a, int n, int row0, int col0) {
  const int tx = threadIdx.x;
  for (int ty = threadIdx.y; ty < tile_side; ty += block_rows) {
    if (row0 + ty < n && col0 + tx < n) {
      a[(row0 + ty) * n + col0 + tx] = tile[tx][ty];
    }
  }
}

__global__ void transpose_kernel(int* a, int n) {
  __shared__ Tile lower;
  __shared__ Tile upper;

  const int row0 = blockIdx.y * tile_side;
  const int col0 = blockIdx.x * tile_side;
  // Blocks above the diagonal have no work. The whole block leaves, so nobody waits for it.
  if (col0 > row0) {
    return;
  }
  // A tile on the diagonal is its own mirror image.
  const bool paired = col0 < row0;

  load_tile(lower, a, n, row0, col0);
  if (paired) {
    load_tile(upper, a, n, col0, row0);
  }
  // Each thread is about to read cells that other threads wrote, and to overwrite elements of
  // `a` that other threads had to read first.
  __syncthreads();

  store_transposed(lower, a, n, col0, row0);
  if (paired) {
    store_transposed(upper, a, n, row0, col0);
  }
}

void transpose_inplace(int* a, int n) {
  const int tiles = (n + tile_side - 1) / tile_side;
  transpose_kernel<<<dim3(tiles, tiles), dim3(tile_side, block_rows)>>>(a, n);
}
