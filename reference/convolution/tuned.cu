// convolution, tuned: many outputs for each thread, and stores that are aligned at any width.
//
// With a small mask the least this problem can cost is a copy of the image, and with a large one it is the
// multiply-adds. Three ideas get close to both:
//
// 1. A thread computes a patch of outputs, four columns wide, in registers. It reads each row of the tile once, 16
//    bytes at a time, and adds it to every output that it touches. The weights come from constant memory at fixed
//    addresses, so nearly every instruction is a multiply-add.
// 2. Asynchronous copies fill the tile. They need no registers, so all of a block's loads are on their way at once.
// 3. Memory is written in 32-byte sectors, and writing part of one costs much more than writing all of it. At odd
//    widths each row starts at another offset in a sector. So a block computes one sector more of each row than it
//    stores, and the stored stretch slides back to a sector's start. All blocks slide alike in a given row, so they
//    still cover it exactly once.

#include <cuda_pipeline.h>

constexpr int max_radius = 4;
constexpr int max_side = 2 * max_radius + 1;
constexpr int warps = 8;
constexpr int band_rows = 6;  // The rows that one warp computes.
constexpr int lane_cols = 4;
constexpr int sector_floats = 8;
constexpr int block_rows = warps * band_rows;
constexpr int computed_cols = 32 * lane_cols;
constexpr int stored_cols = computed_cols - sector_floats;
constexpr int tile_cols = computed_cols + 2 * max_radius;

__constant__ float weights[max_side * max_side];

template <int Radius>
using Tile = float[block_rows + 2 * Radius][tile_cols];

// Fills the tile whose corner is (x0, y0). Only a tile AtEdge of the image pays for bounds checks.
template <int Radius, bool AtEdge>
__device__ __forceinline__ void load_tile(Tile<Radius>& tile, const float* in, int rows, int cols, int x0, int y0) {
  constexpr int height = block_rows + 2 * Radius;
#pragma unroll
  for (int i = 0; i < height; i += warps) {
    const int row = i + threadIdx.y;
    if (i + warps > height && row >= height) break;
    const int y = y0 + row;
    const float* source = in + (static_cast<long long>(y) * cols + x0);
#pragma unroll
    for (int j = 0; j < tile_cols; j += 32) {
      const int col = j + threadIdx.x;
      if (j + 32 > tile_cols && col >= tile_cols) break;
      if (!AtEdge || (y >= 0 && y < rows && x0 + col >= 0 && x0 + col < cols)) {
        __pipeline_memcpy_async(&tile[row][col], source + col, sizeof(float));
      } else {
        tile[row][col] = 0.0f;
      }
    }
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

// Stores a warp's part of row y, whose computed columns start at x0. If each lane stored its own columns, a warp would
// write every fourth float. So the row goes through `staging`, and neighbouring lanes store neighbouring pixels.
__device__ __forceinline__ void store_row(const float (&sums)[lane_cols], float4* staging, float* out, int rows,
                                          int cols, int x0, int y) {
  staging[threadIdx.x] = make_float4(sums[0], sums[1], sums[2], sums[3]);
  __syncwarp();  // Each lane is about to read what other lanes wrote.
  const int first = sector_floats - static_cast<unsigned>(y) * cols % sector_floats + threadIdx.x;
  const unsigned width = y < rows ? cols : 0;
  float* target = out + (static_cast<long long>(y) * cols + x0 + first);
#pragma unroll
  for (int j = 0; j < stored_cols; j += 32) {
    // As an unsigned number, a column left of the image is too large as well.
    if (j + threadIdx.x < stored_cols && static_cast<unsigned>(x0 + first + j) < width) {
      target[j] = reinterpret_cast<const float*>(staging)[first + j];
    }
  }
}

template <int Radius>
__global__ void __launch_bounds__(32 * warps)
    convolve_kernel(const float* __restrict__ in, float* __restrict__ out, int rows, int cols) {
  constexpr int side = 2 * Radius + 1;
  __shared__ __align__(16) Tile<Radius> tile;
  // A warp's rows take turns in two buffers, so one __syncwarp for each row is enough.
  __shared__ float4 staging[warps][2][32];

  const int x0 = static_cast<int>(blockIdx.x) * stored_cols - sector_floats;
  const int y0 = blockIdx.y * block_rows;
  if (x0 >= Radius && x0 - Radius + tile_cols <= cols && y0 >= Radius && y0 + block_rows + Radius <= rows) {
    load_tile<Radius, false>(tile, in, rows, cols, x0 - Radius, y0 - Radius);
  } else {
    load_tile<Radius, true>(tile, in, rows, cols, x0 - Radius, y0 - Radius);
  }
  __syncthreads();  // Each thread is about to read cells that other threads loaded.

  const int band = threadIdx.y * band_rows;
  float sums[band_rows][lane_cols] = {};
#pragma unroll
  for (int row = 0; row < band_rows + 2 * Radius; ++row) {
    constexpr int quads = (lane_cols + 2 * Radius + 3) / 4;
    float pixels[4 * quads];
#pragma unroll
    for (int q = 0; q < quads; ++q) {
      const float4 quad = reinterpret_cast<const float4*>(tile[band + row])[threadIdx.x + q];
      pixels[4 * q] = quad.x;
      pixels[4 * q + 1] = quad.y;
      pixels[4 * q + 2] = quad.z;
      pixels[4 * q + 3] = quad.w;
    }
    // This row of the tile lies under row j of the mask for the outputs j rows further up.
#pragma unroll
    for (int j = 0; j < side; ++j) {
      if (row - j < 0 || row - j >= band_rows) continue;
#pragma unroll
      for (int i = 0; i < side; ++i) {
#pragma unroll
        for (int k = 0; k < lane_cols; ++k) sums[row - j][k] += weights[j * side + i] * pixels[k + i];
      }
    }
    const int finished = row - 2 * Radius;
    if (finished >= 0) {
      store_row(sums[finished], staging[threadIdx.y][finished % 2], out, rows, cols, x0, y0 + band + finished);
    }
  }
}

void convolve(const float* in, const float* mask, float* out, int rows, int cols, int radius) {
  const int side = 2 * radius + 1;
  cudaMemcpyToSymbolAsync(weights, mask, sizeof(float) * side * side, 0, cudaMemcpyDeviceToDevice);

  const int reach = cols + sector_floats - 1;  // Even after the longest slide, the last block must reach the row's end.
  const dim3 grid((reach + stored_cols - 1) / stored_cols, (rows + block_rows - 1) / block_rows);
  const dim3 block(32, warps);
  switch (radius) {
    case 1: convolve_kernel<1><<<grid, block>>>(in, out, rows, cols); break;
    case 2: convolve_kernel<2><<<grid, block>>>(in, out, rows, cols); break;
    case 3: convolve_kernel<3><<<grid, block>>>(in, out, rows, cols); break;
    case 4: convolve_kernel<4><<<grid, block>>>(in, out, rows, cols); break;
  }
}
