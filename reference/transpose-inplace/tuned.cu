// transpose-inplace, tuned: large tile pairs, with care for the sectors at their edges.
//
// As in the textbook kernel, a block owns a tile below the diagonal and its mirror image, reads both, and writes each
// to the other's place. What slows that kernel at odd n is that a tile's rows begin and end in the middle of 32-byte
// memory sectors, and writing part of a sector costs much more than writing all of it. The tiles cannot slide to
// aligned addresses, because a block must own exactly the mirror image of what it owns. So:
//
// 1. The tiles are large, which makes edges rare, and a thread issues all of its loads before it uses the first.
// 2. A warp starts writing a row at its first sector boundary and wraps around, so only the row's ends split a sector.
// 3. Each load asks the L2 cache for the whole aligned 256 bytes around it. Memory then serves long aligned bursts, and
//    the surplus is soon used by the block next door.
// 4. Every line that is loaded is soon overwritten, and is then finished with. So loads ask the L2 cache to evict their
//    lines last, and stores ask it to evict theirs first.

constexpr int sector_ints = 8;

#if __CUDA_ARCH__ >= 800
constexpr int blocks_per_sm = 2;
#else
constexpr int blocks_per_sm = 1;  // Older GPUs have no room for two of the larger blocks.
#endif

template <int Side>
struct Tile {
  static constexpr int warps = Side / 4;
  static constexpr int rows_per_thread = Side / warps;
  static constexpr int cols_per_thread = Side / 32;
  using Share = int[rows_per_thread][cols_per_thread];  // What one thread loads.

  int cells[Side][Side + 1];  // One word of padding spreads each column over all 32 banks.
};

// CUDA C++ has no spelling for these cache hints, so they are written in PTX.
__device__ __forceinline__ int load_with_surroundings(const int* address) {
#if __CUDA_ARCH__ >= 800
  int value;
  unsigned long long keep;
  asm("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(keep));
  asm volatile("ld.global.L2::cache_hint.L2::256B.s32 %0, [%1], %2;"
               : "=r"(value)
               : "l"(__cvta_generic_to_global(address)), "l"(keep)
               : "memory");
  return value;
#else
  return *address;
#endif
}

// Loads this thread's share of the tile whose corner is (row0, col0). Only a Checked tile may hang over the edge.
template <int Side, bool Checked>
__device__ __forceinline__ void load_share(typename Tile<Side>::Share& share, const int* a, int n, int row0, int col0) {
#pragma unroll
  for (int i = 0; i < Tile<Side>::rows_per_thread; ++i) {
    const int row = row0 + i * Tile<Side>::warps + threadIdx.y;
    const int col = col0 + threadIdx.x;
#pragma unroll
    for (int j = 0; j < Tile<Side>::cols_per_thread; ++j) {
      const bool inside = !Checked || (row < n && col + 32 * j < n);
      share[i][j] = inside ? load_with_surroundings(a + (row * n + col) + 32 * j) : 0;
    }
  }
}

template <int Side>
__device__ __forceinline__ void fill_tile(Tile<Side>& tile, const typename Tile<Side>::Share& share) {
#pragma unroll
  for (int i = 0; i < Tile<Side>::rows_per_thread; ++i) {
#pragma unroll
    for (int j = 0; j < Tile<Side>::cols_per_thread; ++j) {
      tile.cells[i * Tile<Side>::warps + threadIdx.y][32 * j + threadIdx.x] = share[i][j];
    }
  }
}

// Writes the transpose of a tile so that its corner is (row0, col0).
template <int Side, bool Checked>
__device__ __forceinline__ void store_transposed(const Tile<Side>& tile, int* a, int n, int row0, int col0) {
  // Tile corners, and the rows of one warp, are multiples of a sector apart. So one offset serves all of those rows.
  static_assert(Tile<Side>::warps % sector_ints == 0);
  const int to_boundary = (sector_ints - threadIdx.y * n % sector_ints) % sector_ints;
#pragma unroll
  for (int i = 0; i < Tile<Side>::rows_per_thread; ++i) {
    const int row = i * Tile<Side>::warps + threadIdx.y;
#pragma unroll
    for (int j = 0; j < Tile<Side>::cols_per_thread; ++j) {
      int col = to_boundary + 32 * j + threadIdx.x;
      if (col >= Side) col -= Side;
      if (!Checked || (row0 + row < n && col0 + col < n)) {
        __stcs(&a[(row0 + row) * n + col0 + col], tile.cells[col][row]);
      }
    }
  }
}

template <int Side, bool Checked>
__device__ __forceinline__ void swap_tiles(Tile<Side>& lower, Tile<Side>& upper, int* a, int n, int row0, int col0) {
  typename Tile<Side>::Share lower_share;
  typename Tile<Side>::Share upper_share;
  load_share<Side, Checked>(lower_share, a, n, row0, col0);
  load_share<Side, Checked>(upper_share, a, n, col0, row0);
  fill_tile(lower, lower_share);
  fill_tile(upper, upper_share);
  // Each thread is about to read cells that other threads wrote, and to overwrite elements that they had to read first.
  __syncthreads();
  store_transposed<Side, Checked>(lower, a, n, col0, row0);
  // A tile on the diagonal is its own mirror image, and is written once.
  if (row0 != col0) store_transposed<Side, Checked>(upper, a, n, row0, col0);
}

template <int Side>
__global__ void __launch_bounds__(32 * Tile<Side>::warps, blocks_per_sm) transpose_kernel(int* a, int n) {
  extern __shared__ int shared[];
  Tile<Side>* tiles = reinterpret_cast<Tile<Side>*>(shared);

  // The whole block takes the same branches here, as the barrier requires. Blocks above the diagonal have no work.
  const int row0 = blockIdx.y * Side;
  const int col0 = blockIdx.x * Side;
  if (col0 > row0) return;
  if (row0 + Side <= n) {
    swap_tiles<Side, false>(tiles[0], tiles[1], a, n, row0, col0);
  } else {
    swap_tiles<Side, true>(tiles[0], tiles[1], a, n, row0, col0);
  }
}

template <int Side>
static void launch(int* a, int n) {
  constexpr int shared_bytes = 2 * sizeof(Tile<Side>);
  cudaFuncSetAttribute(transpose_kernel<Side>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  const int tiles = (n + Side - 1) / Side;
  transpose_kernel<Side><<<dim3(tiles, tiles), dim3(32, Tile<Side>::warps), shared_bytes>>>(a, n);
}

void transpose_inplace(int* a, int n) {
  int device = 0;
  int most_shared_bytes = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&most_shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  if (most_shared_bytes >= static_cast<int>(2 * sizeof(Tile<96>))) {
    launch<96>(a, n);
  } else {
    launch<64>(a, n);
  }
}
