// matmul-tensor, reference: WMMA fragments, loaded from tiles in shared memory.
//
// A block computes 64 x 64 elements of c, and each of its four warps 2 x 2 fragments of those. A fragment is loaded and
// stored whole, from aligned rows, which a matrix of any size does not offer. So the operands and the results all pass
// through shared memory, and the bounds are checked on the way.

#include <cuda_fp16.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

constexpr int side = 16;  // Of a fragment.
constexpr int patch = 2;  // A warp has patch x patch fragments of c.
constexpr int warps_across = 2;
constexpr int tile = warps_across * patch * side;
constexpr int depth = 32;  // Values of k in one phase.
constexpr int threads = 32 * warps_across * warps_across;
constexpr int padding = 8;  // 16 bytes keep the rows of a tile aligned, and move each one to other banks.

// Fills a tile from the matrix, starting at (row0, col0). Zeros stand where it hangs over the edge.
template <int Rows, int Cols>
__device__ void load_tile(__half (&to)[Rows][Cols + padding], const __half* matrix, int rows, int cols, int row0,
                          int col0) {
  const int x = threadIdx.x % Cols;
#pragma unroll
  for (int pass = 0; pass < Rows; pass += threads / Cols) {
    const int y = pass + threadIdx.x / Cols;
    to[y][x] = (row0 + y < rows && col0 + x < cols) ? matrix[(row0 + y) * cols + col0 + x] : __float2half(0.0f);
  }
}

__global__ void matmul_kernel(const __half* __restrict__ a, const __half* __restrict__ b, float* c, int m, int n,
                              int k) {
  __shared__ __align__(32) __half a_tile[tile][depth + padding];
  __shared__ __align__(32) __half b_tile[depth][tile + padding];
  __shared__ __align__(32) float c_tile[tile][tile + padding];

  const int row0 = blockIdx.y * tile;
  const int col0 = blockIdx.x * tile;
  const int warp = threadIdx.x / 32;
  const int warp_y = warp / warps_across * patch * side;
  const int warp_x = warp % warps_across * patch * side;

  wmma::fragment<wmma::accumulator, side, side, side, float> sums[patch][patch];
  for (int i = 0; i < patch; ++i) {
    for (int j = 0; j < patch; ++j) wmma::fill_fragment(sums[i][j], 0.0f);
  }

  for (int k0 = 0; k0 < k; k0 += depth) {
    load_tile<tile, depth>(a_tile, a, m, k, row0, k0);
    load_tile<depth, tile>(b_tile, b, k, n, k0, col0);
    __syncthreads();  // Each warp is about to read cells that other warps wrote.

    for (int step = 0; step < depth; step += side) {
      wmma::fragment<wmma::matrix_a, side, side, side, __half, wmma::row_major> a_parts[patch];
      wmma::fragment<wmma::matrix_b, side, side, side, __half, wmma::row_major> b_parts[patch];
      for (int i = 0; i < patch; ++i) {
        wmma::load_matrix_sync(a_parts[i], &a_tile[warp_y + i * side][step], depth + padding);
        wmma::load_matrix_sync(b_parts[i], &b_tile[step][warp_x + i * side], tile + padding);
      }
      // Each fragment that was loaded serves a whole row or column of the patch.
      for (int i = 0; i < patch; ++i) {
        for (int j = 0; j < patch; ++j) wmma::mma_sync(sums[i][j], a_parts[i], b_parts[j], sums[i][j]);
      }
    }
    __syncthreads();  // A fast warp must not load the next tiles while a slow one still reads these.
  }

  for (int i = 0; i < patch; ++i) {
    for (int j = 0; j < patch; ++j) {
      wmma::store_matrix_sync(&c_tile[warp_y + i * side][warp_x + j * side], sums[i][j], tile + padding,
                              wmma::mem_row_major);
    }
  }
  __syncthreads();  // Each thread is about to read results of other warps.

  const int x = threadIdx.x % tile;
  for (int y = threadIdx.x / tile; y < tile; y += threads / tile) {
    if (row0 + y < m && col0 + x < n) c[(row0 + y) * n + col0 + x] = c_tile[y][x];
  }
}

void matmul_tensor(const __half* a, const __half* b, float* c, int m, int n, int k) {
  const dim3 grid((n + tile - 1) / tile, (m + tile - 1) / tile);
  matmul_kernel<<<grid, threads>>>(a, b, c, m, n, k);
}
