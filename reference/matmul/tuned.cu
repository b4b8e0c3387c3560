// matmul, tuned: register tiles fed by an asynchronous pipeline.
//
// The textbook kernel makes two shared loads for every multiply-add, and those loads are what limits it. Here nearly
// every instruction is a multiply-add:
//
// 1. Register tiles. A thread computes a whole patch of c. For each k it loads one short column of a and one short row
//    of b, four floats to an instruction, and multiplies every pair.
// 2. Packing. a is first copied transposed, so that its columns are contiguous too, and both operands are padded with
//    zeros to whole tiles. That costs a few percent, and leaves the main loop with aligned loads and no bounds checks.
// 3. A pipeline. Slices of a and b travel to shared memory asynchronously, ahead of the arithmetic.
//    Likewise, the operands of the next k travel to registers while those of this k are multiplied.
// 4. A rim of small tiles. At 4097, one more row and column of large tiles would be almost empty, yet keep the GPU busy
//    for a whole further round of blocks. So large tiles cover only what they fill, and small ones do the rest, in one
//    launch.

#include <cuda_pipeline.h>

constexpr int slice_depth = 32;    // Values of k in one slice.
constexpr int unrolled_pairs = 5;  // Of values of k. A whole slice, unrolled, would overflow the instruction cache.
constexpr int blocks_per_sm = 2;

// A warp's lanes form a 4 x 8 grid, and each owns quads of 4 x 4 elements. Neighbouring lanes own neighbouring quads,
// so a warp's loads from shared memory are contiguous and free of bank conflicts.
constexpr int quad = 4;
constexpr int lanes_down = 4;
constexpr int lanes_across = 8;

template <int ThreadRows, int ThreadCols, int WarpsDown, int WarpsAcross, int Stages>
struct Tiling {
  static constexpr int thread_rows = ThreadRows;
  static constexpr int thread_cols = ThreadCols;
  static constexpr int warps_across = WarpsAcross;
  static constexpr int rows = WarpsDown * lanes_down * ThreadRows;
  static constexpr int cols = WarpsAcross * lanes_across * ThreadCols;
  static constexpr int threads = 32 * WarpsDown * WarpsAcross;
  static constexpr int stages = Stages;  // Slices in shared memory at once.

  struct Slices {
    float a[stages][slice_depth][rows];
    float b[stages][slice_depth][cols];
  };
  static_assert(sizeof(Slices) <= 64 * 1024, "more than some GPUs can give a block");
};
using LargeTile = Tiling<16, 8, 2, 2, 2>;  // 128 x 128
using SmallTile = Tiling<4, 4, 2, 1, 4>;   // 32 x 32. A slice is soon used up, so more must be on their way.

constexpr int pack_side = 32;  // Packed operands are whole small tiles wide.
constexpr int pack_warps = 4;

// An operand with one row for each k, padded with zeros to whole slices and whole small tiles.
struct Packed {
  const float* data;
  int pitch;
};

// Packs a (m x k), transposing it through a padded shared tile so that reads and writes are both coalesced.
__global__ void pack_a(const float* __restrict__ a, float* __restrict__ packed, int m, int k, int pitch, int depth) {
  __shared__ float tile[pack_side][pack_side + 1];
  const int row0 = blockIdx.y * pack_side;
  const int k0 = blockIdx.x * pack_side;
  const int lane = threadIdx.x;
#pragma unroll
  for (int pass = 0; pass < pack_side; pass += pack_warps) {
    const int i = pass + threadIdx.y;
    tile[i][lane] = row0 + i < m && k0 + lane < k ? a[(row0 + i) * k + k0 + lane] : 0.0f;
  }
  __syncthreads();  // Each thread is about to read cells that other threads wrote.
#pragma unroll
  for (int pass = 0; pass < pack_side; pass += pack_warps) {
    const int i = pass + threadIdx.y;
    if (k0 + i < depth) packed[static_cast<size_t>(k0 + i) * pitch + row0 + lane] = tile[lane][i];
  }
}

// Packs b (k x n), which only needs padding. A thread copies one column of one slice.
__global__ void pack_b(const float* __restrict__ b, float* __restrict__ packed, int n, int k, int pitch) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= pitch) return;
  float values[slice_depth];
#pragma unroll
  for (int i = 0; i < slice_depth; ++i) {
    const int row = blockIdx.y * slice_depth + i;
    values[i] = row < k && col < n ? b[row * n + col] : 0.0f;
  }
#pragma unroll
  for (int i = 0; i < slice_depth; ++i)
    packed[static_cast<size_t>(blockIdx.y * slice_depth + i) * pitch + col] = values[i];
}

// One thread's share in copying an operand's slices to shared memory, 16 bytes at a time.
template <int Width, int Threads>
class SliceCopier {
 public:
  __device__ SliceCopier(Packed operand, int first_col)
      : row_(threadIdx.x / threads_per_row),
        col_(threadIdx.x % threads_per_row * quad),
        stride_(rows_per_pass * operand.pitch),
        source_(operand.data + row_ * operand.pitch + first_col + col_) {}

  // Starts copying the next slice, and does not wait for it.
  __device__ void start(float (&slice)[slice_depth][Width]) {
#pragma unroll
    for (int pass = 0; pass < slice_depth; pass += rows_per_pass) {
      __pipeline_memcpy_async(&slice[pass + row_][col_], source_, sizeof(float4));
      source_ += stride_;
    }
  }

 private:
  static constexpr int threads_per_row = Width / quad;
  static constexpr int rows_per_pass = Threads / threads_per_row;
  static_assert(slice_depth % rows_per_pass == 0);

  int row_;
  int col_;
  int stride_;
  const float* source_;
};

// Loads a thread's operands for one k: quads that lie a warp's worth of lanes apart.
template <int Lanes, int Count>
__device__ __forceinline__ void load_operands(float (&values)[Count], const float* first) {
#pragma unroll
  for (int i = 0; i < Count; i += quad) {
    const float4 loaded = *reinterpret_cast<const float4*>(first + i * Lanes);
    values[i] = loaded.x;
    values[i + 1] = loaded.y;
    values[i + 2] = loaded.z;
    values[i + 3] = loaded.w;
  }
}

// Odd rows run backwards. Every multiply-add then shares an operand with the one before it, which the hardware keeps at
// hand instead of reading the register file again.
template <int Rows, int Cols>
__device__ __forceinline__ void add_products(float (&sums)[Rows][Cols], const float (&a)[Rows],
                                             const float (&b)[Cols]) {
#pragma unroll
  for (int i = 0; i < Rows; ++i) {
#pragma unroll
    for (int step = 0; step < Cols; ++step) {
      const int j = i % 2 == 0 ? step : Cols - 1 - step;
      sums[i][j] = fmaf(a[i], b[j], sums[i][j]);
    }
  }
}

// Stores a thread's patch, whose first element is (row0, col0), as far as it lies inside c.
template <int Rows, int Cols>
__device__ __forceinline__ void store_patch(const float (&sums)[Rows][Cols], float* c, int m, int n, int row0,
                                            int col0) {
#pragma unroll
  for (int i = 0; i < Rows; ++i) {
    const int row = row0 + i / quad * quad * lanes_down + i % quad;
#pragma unroll
    for (int j = 0; j < Cols; ++j) {
      const int col = col0 + j / quad * quad * lanes_across + j % quad;
      if (row < m && col < n) c[row * n + col] = sums[i][j];
    }
  }
}

// A rectangle of c, cut into tiles that are numbered row by row.
struct Region {
  int first_row;
  int first_col;
  int tiles_across;
  int tiles;
};

// Each block computes one tile of c. The grid covers the first region, then the second.
template <typename Tile>
__global__ void __launch_bounds__(Tile::threads, blocks_per_sm)
    multiply(Packed a, Packed b, float* __restrict__ c, int m, int n, int slices, Region first, Region second) {
  constexpr int stages = Tile::stages;
  extern __shared__ __align__(16) float shared[];
  auto& held = *reinterpret_cast<typename Tile::Slices*>(shared);

  const int block = blockIdx.x;
  const Region region = block < first.tiles ? first : second;
  const int tile = block < first.tiles ? block : block - first.tiles;
  const int tile_row = region.first_row + tile / region.tiles_across * Tile::rows;
  const int tile_col = region.first_col + tile % region.tiles_across * Tile::cols;
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  // Each four consecutive lanes form a 2 x 2 square. They share operands in both directions, which makes loads cheaper.
  const int lane_row = lane / (2 * lanes_across) * 2 + lane % 2;
  const int lane_col = lane / 2 % lanes_across;
  const int row = warp / Tile::warps_across * lanes_down * Tile::thread_rows + lane_row * quad;
  const int col = warp % Tile::warps_across * lanes_across * Tile::thread_cols + lane_col * quad;

  SliceCopier<Tile::rows, Tile::threads> a_copier(a, tile_row);
  SliceCopier<Tile::cols, Tile::threads> b_copier(b, tile_col);
  // Past the last slice the batch is empty, which keeps the count of batches in flight the same throughout.
  const auto start_slice = [&](int slice, int stage) {
    if (slice < slices) {
      a_copier.start(held.a[stage]);
      b_copier.start(held.b[stage]);
    }
    __pipeline_commit();
  };

  float sums[Tile::thread_rows][Tile::thread_cols] = {};
  // Two sets of operands take turns: one is loaded while the other is multiplied.
  float a_values[2][Tile::thread_rows];
  float b_values[2][Tile::thread_cols];
  const auto load_k = [&](int set, int stage, int k) {
    load_operands<lanes_down>(a_values[set], &held.a[stage][k][row]);
    load_operands<lanes_across>(b_values[set], &held.b[stage][k][col]);
  };
  const auto multiply_k = [&](int set) { add_products(sums, a_values[set], b_values[set]); };

  for (int slice = 0; slice < stages; ++slice) start_slice(slice, slice);
  __pipeline_wait_prior(stages - 1);
  __syncthreads();  // A thread waits only for its own copies, but reads everyone's.
  load_k(0, 0, 0);

  int stage = 0;
  for (int slice = 0; slice < slices; ++slice) {
#pragma unroll unrolled_pairs
    for (int k = 0; k < slice_depth - 2; k += 2) {
      load_k(1, stage, k + 1);
      multiply_k(0);
      load_k(0, stage, k + 2);
      multiply_k(1);
    }
    load_k(1, stage, slice_depth - 1);
    multiply_k(0);
    // One barrier does two jobs. After it everyone's part of the next slice has arrived, and nobody reads this slice
    // any more, as its last operands are in registers. So its stage can be refilled.
    __pipeline_wait_prior(stages - 2);
    __syncthreads();
    const int finished = stage;
    stage = stage + 1 < stages ? stage + 1 : 0;
    if (slice + 1 < slices) load_k(0, stage, 0);
    start_slice(slice + stages, finished);
    multiply_k(1);
  }
  store_patch(sums, c, m, n, tile_row + row, tile_col + col);
}

static int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

template <typename Tile>
static Region cut(int row_begin, int row_end, int col_begin, int col_end) {
  const int tiles_across = divide_up(col_end - col_begin, Tile::cols);
  return {row_begin, col_begin, tiles_across, tiles_across * divide_up(row_end - row_begin, Tile::rows)};
}

template <typename Tile>
static void cover(Packed a, Packed b, float* c, int m, int n, int slices, Region first, Region second = {}) {
  const int tiles = first.tiles + second.tiles;
  if (tiles == 0) return;
  // A kernel has to ask for more than 48 KB of shared memory.
  constexpr int shared_bytes = sizeof(typename Tile::Slices);
  cudaFuncSetAttribute(multiply<Tile>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  multiply<Tile><<<tiles, Tile::threads, shared_bytes>>>(a, b, c, m, n, slices, first, second);
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const int slices = divide_up(k, slice_depth);
  const int depth = slices * slice_depth;
  const int a_pitch = divide_up(m, pack_side) * pack_side;
  const int b_pitch = divide_up(n, pack_side) * pack_side;

  float* a_copy = nullptr;
  cudaMalloc(&a_copy, sizeof(float) * depth * a_pitch);
  pack_a<<<dim3(divide_up(depth, pack_side), a_pitch / pack_side), dim3(pack_side, pack_warps)>>>(a, a_copy, m, k,
                                                                                                  a_pitch, depth);

  // If b needs no padding, it is packed as it stands.
  float* b_copy = nullptr;
  if (b_pitch != n || depth != k) {
    constexpr int block_size = 256;
    cudaMalloc(&b_copy, sizeof(float) * depth * b_pitch);
    pack_b<<<dim3(divide_up(b_pitch, block_size), slices), block_size>>>(b, b_copy, n, k, b_pitch);
  }
  const Packed packed_a = {a_copy, a_pitch};
  const Packed packed_b = {b_copy ? b_copy : b, b_pitch};

  const int core_rows = m - m % LargeTile::rows;
  const int core_cols = n - n % LargeTile::cols;
  cover<LargeTile>(packed_a, packed_b, c, m, n, slices, cut<LargeTile>(0, core_rows, 0, core_cols));
  cover<SmallTile>(packed_a, packed_b, c, m, n, slices, cut<SmallTile>(0, core_rows, core_cols, n),
                   cut<SmallTile>(core_rows, m, 0, n));

  // cudaFree waits for the launches that still use the copies.
  cudaFree(a_copy);
  cudaFree(b_copy);
}
