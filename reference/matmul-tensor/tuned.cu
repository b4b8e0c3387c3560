// matmul-tensor, tuned: large tiles of mma.sync, fed by an asynchronous pipeline.
//
// Tensor cores are so fast that the work lies in feeding them, with as few other instructions as possible:
//
// 1. Register tiles. A block computes 128 x 256 elements of c, and a warp 64 x 64. For each 16 values of k, a warp
//    loads eight fragments and makes 32 products of them.
// 2. A pipeline. Slices of a and b travel to shared memory asynchronously, two slices ahead of the arithmetic.
//    Likewise, the fragments of the next step travel to registers while those of this step are multiplied.
// 3. A swizzle. The 16-byte chunks of each row are permuted in shared memory, so that neither the copies nor the loads
//    of fragments have bank conflicts. Padding the rows would do that too, but it slows the copies down.
// 4. Packing. An asynchronous copy needs aligned rows, which odd sizes do not have. Such an operand is first copied,
//    and padded with zeros to whole tiles. That also frees the main loop of bounds checks.
// 5. A rim of thin tiles. At 4097, one more row and column of large tiles would be almost empty, yet keep the GPU busy
//    for a whole further round of blocks. Thin tiles take their place. They are part of the same launch, so they use
//    the time for which the last round of large tiles would leave some multiprocessors idle.
// 6. Aligned stores. Results pass through shared memory, so that a warp writes whole lines of c at any size.

#include <cuda_fp16.h>

constexpr int warps = 8;
constexpr int threads = 32 * warps;
constexpr int side = 16;  // Of a fragment.
constexpr int chunk_bytes = 16;
constexpr int line_bytes = 128;  // A line of the caches, and also one pass through the banks of shared memory.
constexpr int chunk = chunk_bytes / sizeof(__half);
constexpr int line = line_bytes / sizeof(__half);

template <int Rows, int Cols, int WarpsDown, int WarpsAcross>
struct Tiling {
  static constexpr int rows = Rows;
  static constexpr int cols = Cols;
  static constexpr int warps_down = WarpsDown;
  static constexpr int warps_across = WarpsAcross;
  static constexpr int down = Rows / WarpsDown / side;  // A warp's fragments of c.
  static constexpr int across = Cols / WarpsAcross / side;
};
using LargeTile = Tiling<128, 256, 2, 4>;
using BottomTile = Tiling<side, LargeTile::cols, 1, warps>;
using RightTile = Tiling<256, side, warps, 1>;
using CornerTile = Tiling<side, side, 1, 1>;

template <int Depth, int SharedBytes>
struct Pipeline {
  static constexpr int depth = Depth;  // Values of k in one slice.
  static constexpr int shared_bytes = SharedBytes;
};
using DeepPipeline = Pipeline<64, 144 * 1024>;
using ShallowPipeline = Pipeline<32, 64 * 1024>;  // For GPUs that cannot give a block more.

// A matrix whose rows start at whole lines, and which has zeros wherever a tile hangs over its edge.
struct Operand {
  const __half* data;
  int pitch;
};

__host__ __device__ constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }
__host__ __device__ constexpr int round_up(int value, int unit) { return divide_up(value, unit) * unit; }

// The copy of one matrix into a larger one, one chunk for each thread.
struct Packing {
  const __half* from;
  __half* to;
  int rows;
  int cols;
  int pitch;
  unsigned chunks;
};

__global__ void __launch_bounds__(threads) pack(Packing a, Packing b) {
  unsigned index = blockIdx.x * threads + threadIdx.x;
  const Packing job = index < a.chunks ? a : b;
  if (index >= a.chunks) index -= a.chunks;
  if (index >= job.chunks) return;
  const int row = index / (job.pitch / chunk);
  const int col = index % (job.pitch / chunk) * chunk;

  // Five aligned words hold the chunk, even if it starts in the middle of one.
  constexpr int words = 5;
  unsigned word[words] = {};
  int shift = 0;
  if (row < job.rows && col < job.cols) {
    const int first = row * job.cols + col;
    if (col + 2 * words <= job.cols) {
      shift = first % 2 * 16;
#pragma unroll
      for (int i = 0; i < words; ++i) word[i] = __ldg(reinterpret_cast<const unsigned*>(job.from) + first / 2 + i);
    } else {
#pragma unroll
      for (int i = 0; i < chunk; ++i) {
        if (col + i < job.cols) word[i / 2] |= unsigned{__half_as_ushort(job.from[first + i])} << (i % 2 * 16);
      }
    }
  }
  reinterpret_cast<uint4*>(job.to)[index] = {
      __funnelshift_r(word[0], word[1], shift), __funnelshift_r(word[1], word[2], shift),
      __funnelshift_r(word[2], word[3], shift), __funnelshift_r(word[3], word[4], shift)};
}

// The instructions below take addresses in shared memory as 32-bit numbers. Before sm_80 a copy is not asynchronous.
__device__ __forceinline__ void start_chunk_copy(unsigned to, const __half* from) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
#else
  *static_cast<uint4*>(__cvta_shared_to_generic(to)) = *reinterpret_cast<const uint4*>(from);
#endif
}

__device__ __forceinline__ void end_copy_group() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all of this thread's groups of copies but the latest few.
template <int Latest>
__device__ __forceinline__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Latest) : "memory");
#endif
}

// A lane's part of 16 x 16 halves. To load one, lane i gives the address of row i % 16, and of chunk i / 16 in it.
using Fragment = unsigned[4];

__device__ __forceinline__ void load_fragment(Fragment& to, unsigned from) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(from)
               : "memory");
}

__device__ __forceinline__ void load_transposed_fragment(Fragment& to, unsigned from) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(from)
               : "memory");
}

// Adds the product of a and eight columns of b. Lane i has the sums of rows i / 4 and i / 4 + 8, and of the two columns
// from i % 4 * 2.
__device__ __forceinline__ void add_product(float (&sums)[4], const Fragment& a, unsigned b_top, unsigned b_bottom) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
      "{%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b_top), "r"(b_bottom));
#else
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};\n"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b_top), "r"(b_bottom));
#endif
}

// An operand's slices in shared memory: their layout, and one thread's share in copying them there. A `stage` is the
// distance in bytes from the first slice's place to that of another.
template <int Rows, int Cols>
class Slices {
  static constexpr int row_bytes = Cols * sizeof(__half);
  static constexpr int chunks_per_line = line / chunk;
  // A thread copies the same chunk of each line of a row, so that one pointer serves for all of them.
  static constexpr int threads_per_row = (Cols < line ? Cols : line) / chunk;
  static constexpr int lines_per_row = divide_up(Cols, line);
  static constexpr int rows_per_pass = threads / threads_per_row;
  static constexpr int passes = divide_up(Rows, rows_per_pass);

 public:
  static constexpr int bytes = Rows * row_bytes;
  static constexpr int copies = passes * lines_per_row;

  __device__ Slices(Operand operand, int row0, int col0, unsigned address) : address_(address) {
    const unsigned row = threadIdx.x / threads_per_row;
    const unsigned col = threadIdx.x % threads_per_row * chunk;
    to_ = address_of(row, col);
#pragma unroll
    for (int i = 0; i < passes; ++i)
      from_[i] = operand.data + static_cast<size_t>(row0 + row + i * rows_per_pass) * operand.pitch + col0 + col;
  }

  // The swizzle: any eight rows in a run keep the same chunk in different banks.
  __device__ unsigned address_of(unsigned row, unsigned col) const {
    const unsigned twist = row / (chunks_per_line / threads_per_row) % threads_per_row;
    return address_ + row * row_bytes + (col / chunk ^ twist) * chunk_bytes;
  }

  // Moves an address by whole fragments, with arithmetic that the compiler can take out of the main loop. The XOR
  // adds to the column in spite of the swizzle, provided that the column has none of the offset's bits set.
  static __device__ unsigned moved(unsigned address, int down, int across) {
    const int offset = across * side * sizeof(__half);
    return (address ^ offset % line_bytes) + offset / line_bytes * line_bytes + down * side * row_bytes;
  }

  __device__ void start_copy(int index, unsigned stage) const {
    const int pass = index / lines_per_row;
    const int i = index % lines_per_row;
    if (Rows >= rows_per_pass || threadIdx.x < Rows * threads_per_row)
      start_chunk_copy(to_ + stage + pass * rows_per_pass * row_bytes + i * line_bytes, from_[pass] + i * line);
  }

  __device__ void advance(size_t elements) {
#pragma unroll
    for (int i = 0; i < passes; ++i) from_[i] += elements;
  }

 private:
  unsigned address_;
  unsigned to_;
  const __half* from_[passes];
};

// A warp's fragments lie side by side in a row of them, and take turns with those of other warps in a column.
template <typename Tile>
struct WarpPlace {
  unsigned lane = threadIdx.x % 32;
  unsigned warp = threadIdx.x / 32;
  unsigned row = warp / Tile::warps_across % Tile::warps_down * side;
  unsigned col = warp % Tile::warps_across * Tile::across * side;
  // The corner has work for only one warp, and the others repeat it. With a branch around their products, ptxas
  // orders the instructions of the large tile less well.
  bool repeats = Tile::warps_down * Tile::warps_across < warps && warp >= Tile::warps_down * Tile::warps_across;
};

template <typename Tile>
using Sums = float[Tile::down][2 * Tile::across][4];

template <typename Tile, typename Pipe>
__device__ __forceinline__ void multiply_tile(Sums<Tile>& sums, void* shared, Operand a, Operand b, int k, int row0,
                                              int col0) {
  using SlicesOfA = Slices<Tile::rows, Pipe::depth>;
  using SlicesOfB = Slices<Pipe::depth, Tile::cols>;
  constexpr int steps = Pipe::depth / side;
  constexpr int copies = SlicesOfA::copies + SlicesOfB::copies;
  constexpr int stage_bytes = SlicesOfA::bytes + SlicesOfB::bytes;
  constexpr int most_stages = 8;
  constexpr int stages =
      Pipe::shared_bytes / stage_bytes < most_stages ? Pipe::shared_bytes / stage_bytes : most_stages;
  constexpr unsigned last_stage = (stages - 1) * stage_bytes;

  const unsigned address = __cvta_generic_to_shared(shared);
  SlicesOfA a_slices(a, row0, 0, address);
  SlicesOfB b_slices(b, 0, col0, address + SlicesOfA::bytes);
  const auto start_copies = [&](int first, int end, unsigned stage) {
#pragma unroll
    for (int i = first; i < end; ++i)
      i < SlicesOfA::copies ? a_slices.start_copy(i, stage) : b_slices.start_copy(i - SlicesOfA::copies, stage);
  };
  const auto end_slice = [&] {
    end_copy_group();
    a_slices.advance(Pipe::depth);
    b_slices.advance(static_cast<size_t>(Pipe::depth) * b.pitch);
  };

  // Even and odd steps have registers of their own.
  Fragment a_parts[2][Tile::down];
  Fragment b_parts[2][Tile::across];
  const WarpPlace<Tile> place;
  const unsigned a_address = a_slices.address_of(place.row + place.lane % side, place.lane / side * chunk);
  const unsigned b_address = b_slices.address_of(place.lane % side, place.col + place.lane / side * chunk);
  const auto load_step = [&](int step, unsigned stage) {
#pragma unroll
    for (int j = 0; j < Tile::across; ++j)
      load_transposed_fragment(b_parts[step % 2][j], SlicesOfB::moved(b_address, step, j) + stage);
#pragma unroll
    for (int i = 0; i < Tile::down; ++i)
      load_fragment(a_parts[step % 2][i], SlicesOfA::moved(a_address, i * Tile::warps_down, step) + stage);
  };
  // Odd columns run upwards. Every product then shares an operand with the one before it, which the hardware keeps at
  // hand instead of reading the register file again.
  const auto multiply_step = [&](int step) {
#pragma unroll
    for (int j = 0; j < 2 * Tile::across; ++j) {
      const Fragment& b_part = b_parts[step % 2][j / 2];
#pragma unroll
      for (int turn = 0; turn < Tile::down; ++turn) {
        const int i = j % 2 == 0 ? turn : Tile::down - 1 - turn;
        add_product(sums[i][j], a_parts[step % 2][i], b_part[j % 2 * 2], b_part[j % 2 * 2 + 1]);
      }
    }
  };

  const int slices = divide_up(k, Pipe::depth);
#pragma unroll
  for (int slice = 0; slice < stages - 1; ++slice) {
    if (slice < slices) start_copies(0, copies, slice * stage_bytes);
    end_slice();
  }
  wait_for_copies<stages - 2>();
  __syncthreads();  // Each warp is about to read chunks that other warps copied.
  load_step(0, 0);

  unsigned reading = 0;
  unsigned filling = last_stage;
#pragma unroll 1
  for (int left = slices; left > 1; --left) {
#pragma unroll
    for (int step = 0; step < steps - 1; ++step) {
      load_step(step + 1, reading);
      if (left >= stages) start_copies(step * copies / (steps - 1), (step + 1) * copies / (steps - 1), filling);
      multiply_step(step);
    }
    // One barrier does two jobs. After it everyone's part of the next slice has arrived, and nobody reads this slice
    // any more, as its last fragments are in registers. So its stage can be refilled.
    end_slice();
    wait_for_copies<stages - 2>();
    __syncthreads();
    filling = reading;
    reading = reading == last_stage ? 0 : reading + stage_bytes;
    load_step(0, reading);
    multiply_step(steps - 1);
  }

  // The last slice leaves out the steps that hold only padding.
#pragma unroll
  for (int step = 0; step < steps; ++step) {
    if ((slices - 1) * Pipe::depth + step * side >= k) break;
    if (step + 1 < steps) load_step(step + 1, reading);
    multiply_step(step);
  }
}

// Stores a tile as far as it lies inside c. It goes in bands, each of which has one row of every warp's fragments.
template <typename Tile>
__device__ __forceinline__ void store_tile(const Sums<Tile>& sums, void* shared, float* c, int m, int n, int row0,
                                           int col0) {
  constexpr int band_rows = Tile::warps_down * side;
  constexpr int padding = 8;  // Moves each row on by the eight banks that a fragment takes in it.
  auto* band = static_cast<float(*)[Tile::cols + padding]>(shared);
  const WarpPlace<Tile> place;
  const unsigned width = min(Tile::cols, n - col0);
#pragma unroll
  for (int i = 0; i < Tile::down; ++i) {
    __syncthreads();  // Slower warps may still be reading the last slice, or the band before this one.
    if (!place.repeats) {
#pragma unroll
      for (int j = 0; j < 2 * Tile::across; ++j) {
        const int y = place.row + place.lane / 4;
        const int x = place.col + j * 8 + place.lane % 4 * 2;
        *reinterpret_cast<float2*>(&band[y][x]) = {sums[i][j][0], sums[i][j][1]};
        *reinterpret_cast<float2*>(&band[y + 8][x]) = {sums[i][j][2], sums[i][j][3]};
      }
    }
    __syncthreads();  // Each warp is about to read results of other warps.
#pragma unroll
    for (int pass = 0; pass < band_rows; pass += warps) {
      const int y = pass + place.warp;
      const int row = row0 + i * band_rows + y;
      if (row >= m) continue;
      // The warp slides back to the start of a line, since writing part of a sector costs more than writing all of it.
      const unsigned first = row * n + col0;
      const int x0 = static_cast<int>(place.lane) - static_cast<int>(first % 32);
      float* const to = c + first;
#pragma unroll
      for (int x = 0; x < Tile::cols + 32; x += 32) {
        if (static_cast<unsigned>(x0 + x) < width) to[x0 + x] = band[y][x0 + x];
      }
    }
  }
}

template <typename Tile, typename Pipe>
__device__ __forceinline__ void compute_tile(Operand a, Operand b, float* c, int m, int n, int k, int row0, int col0) {
  extern __shared__ __align__(line_bytes) unsigned char shared[];
  Sums<Tile> sums = {};
  multiply_tile<Tile, Pipe>(sums, shared, a, b, k, row0, col0);
  store_tile<Tile>(sums, shared, c, m, n, row0, col0);
}

// How many tiles of each kind cover c.
struct Cover {
  int large_down;
  int large_across;
  int bottom;
  int right;
  int corner;
};

template <typename Pipe>
__global__ void __launch_bounds__(threads, 1)
    multiply(Operand a, Operand b, float* c, int m, int n, int k, Cover cover) {
  const int rim_row = cover.large_down * LargeTile::rows;
  const int rim_col = cover.large_across * LargeTile::cols;
  const int large = cover.large_down * cover.large_across;
  // The bottom of the rim comes before the large tiles, and the rest fills the gaps after them.
  const int index = static_cast<int>(blockIdx.x) - cover.bottom;
  if (index < 0) {
    compute_tile<BottomTile, Pipe>(a, b, c, m, n, k, rim_row, blockIdx.x * BottomTile::cols);
  } else if (index < large) {
    // Blocks go down the columns of a group of rows, so that those which run together share operands in the L2 cache.
    constexpr int group = 16;
    const int top = index / (group * cover.large_across) * group;
    const int within = index % (group * cover.large_across);
    const int height = min(group, cover.large_down - top);
    compute_tile<LargeTile, Pipe>(a, b, c, m, n, k, (top + within % height) * LargeTile::rows,
                                  within / height * LargeTile::cols);
  } else if (index < large + cover.right) {
    // The last of these tiles may reach below the large ones, but leaves those rows to the corner.
    compute_tile<RightTile, Pipe>(a, b, c, min(m, rim_row), n, k, (index - large) * RightTile::rows, rim_col);
  } else {
    compute_tile<CornerTile, Pipe>(a, b, c, m, n, k, rim_row, rim_col);
  }
}

// Allocates the larger copy of a matrix. One that already has the size needs none, and gets no chunks.
static Packing plan_packing(const __half* matrix, int rows, int cols, int padded_rows, int pitch) {
  Packing job = {matrix, nullptr, rows, cols, pitch, 0};
  if (padded_rows != rows || pitch != cols) {
    job.chunks = static_cast<unsigned>(padded_rows) * (pitch / chunk);
    cudaMalloc(&job.to, static_cast<size_t>(job.chunks) * chunk_bytes);
  }
  return job;
}

template <typename Pipe>
static void launch(const Packing& a, const Packing& b, float* c, int m, int n, int k, Cover cover) {
  const int tiles = cover.large_down * cover.large_across + cover.bottom + cover.right + cover.corner;
  // A kernel has to ask for more than 48 KB of shared memory.
  cudaFuncSetAttribute(multiply<Pipe>, cudaFuncAttributeMaxDynamicSharedMemorySize, Pipe::shared_bytes);
  multiply<Pipe><<<tiles, threads, Pipe::shared_bytes>>>({a.to ? a.to : a.from, a.pitch},
                                                         {b.to ? b.to : b.from, b.pitch}, c, m, n, k, cover);
}

void matmul_tensor(const __half* a, const __half* b, float* c, int m, int n, int k) {
  // Large tiles cover all but a rim of at most one fragment.
  const int large_down = divide_up(m - side, LargeTile::rows);
  const int large_across = divide_up(n - side, LargeTile::cols);
  const int rim_row = large_down * LargeTile::rows;
  const int rim_col = large_across * LargeTile::cols;
  const bool bottom = rim_row < m;
  const bool right = rim_col < n;
  const Cover cover = {large_down, large_across, bottom ? large_across : 0,
                       right ? divide_up(rim_row, RightTile::rows) : 0, bottom && right};

  const int depth = round_up(k, line);
  const int padded_rows = max(rim_row + (bottom ? side : 0), cover.right * RightTile::rows);
  const Packing packed_a = plan_packing(a, m, k, padded_rows, depth);
  const Packing packed_b = plan_packing(b, k, n, depth, rim_col + (right ? line : 0));
  const unsigned chunks = packed_a.chunks + packed_b.chunks;
  if (chunks > 0) pack<<<(chunks + threads - 1) / threads, threads>>>(packed_a, packed_b);

  int device = 0;
  int shared_bytes = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  if (shared_bytes >= DeepPipeline::shared_bytes) {
    launch<DeepPipeline>(packed_a, packed_b, c, m, n, k, cover);
  } else {
    launch<ShallowPipeline>(packed_a, packed_b, c, m, n, k, cover);
  }

  // cudaFree waits for the launches that still use the copies.
  cudaFree(packed_a.to);
  cudaFree(packed_b.to);
}
