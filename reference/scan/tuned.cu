// scan, tuned: one pass, in which each block learns the sum before its tile from the blocks that started before it.
//
// The least this problem can move is one read and one write an element, the same as a copy. So a block keeps its tile
// in registers while it finds out what came before. The method is known as decoupled look-back. A block posts its
// tile's own total as soon as it has it. It then adds up the posts of earlier tiles, going backwards until it meets one
// that already covers everything from the start, and posts such a running total in turn.
//
// A block that waits moves no data, so the rest is about short waits:
//
// 1. Large tiles make few posts, and a warp reads 32 of them at a time.
// 2. Each post has a cache line to itself. Many blocks poll the newest posts, and accesses to one line take turns.
// 3. As it starts, each block asks the L2 cache to fetch a tile that a later block will take. Memory then has work even
//    while the block waits to learn which tile is its own, and the later block can post its total sooner.

#include <cuda/atomic>

constexpr int threads = 256;
constexpr int blocks_per_multiprocessor = 4;
constexpr int vectors_per_thread = 8;
constexpr int tiles_fetched_ahead = 32;
constexpr int warps = threads / 32;
constexpr int row_size = 32 * 4;  // What a warp loads at once. Each warp has consecutive rows of the tile.
constexpr int tile_size = warps * vectors_per_thread * row_size;
constexpr int line_bytes = 128;  // Of the L2 cache.
constexpr int line_words = line_bytes / sizeof(unsigned);
constexpr unsigned all_lanes = 0xffffffff;

// What a post's sum is the sum of.
enum class Covers : unsigned { nothing_yet = 0, own_tile, all_so_far };

struct Post {
  Covers covers;
  unsigned sum;
};

// The place for one tile's post. Both halves travel in one atomic word, so whoever sees that there is a post has its
// sum too, and no fence is needed.
class alignas(line_bytes) Board {
 public:
  __device__ void write(Post post) {
    Atomic(word_).store(static_cast<Word>(post.covers) << 32 | post.sum, cuda::memory_order_relaxed);
  }
  __device__ Post read() {
    const Word word = Atomic(word_).load(cuda::memory_order_relaxed);
    return {static_cast<Covers>(word >> 32), static_cast<unsigned>(word)};
  }

 private:
  using Word = unsigned long long;
  using Atomic = cuda::atomic_ref<Word, cuda::thread_scope_device>;
  Word word_;
};

// The sum of this lane's value and those of all lower lanes.
__device__ __forceinline__ unsigned warp_scan(unsigned value, int lane) {
#pragma unroll
  for (int distance = 1; distance < 32; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(all_lanes, value, distance);
    if (lane >= distance) value += earlier;
  }
  return value;
}

__device__ __forceinline__ unsigned warp_sum(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(all_lanes, value);
#else
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(all_lanes, value, distance);
  return value;
#endif
}

// The sum of all tiles before this one. A whole warp calls it, and lane 0 looks at the nearest tile.
__device__ __forceinline__ unsigned look_back(Board* boards, int tile, int lane) {
  unsigned before = 0;
  for (int other = tile - 1 - lane;; other -= 32) {
    Post post = {other >= 0 ? Covers::nothing_yet : Covers::all_so_far, 0};
    do {
      if (post.covers == Covers::nothing_yet) post = boards[other].read();
    } while (__any_sync(all_lanes, post.covers == Covers::nothing_yet));

    // The nearest running total includes every tile beyond it.
    const unsigned running = __ballot_sync(all_lanes, post.covers == Covers::all_so_far);
    const unsigned nearer_lanes = (1U << lane) - 1;
    before += warp_sum((running & nearer_lanes) == 0 ? post.sum : 0);
    if (running != 0) return before;
  }
}

__device__ __forceinline__ void prefetch_tile(const unsigned* in, int n, unsigned tile) {
  for (int offset = threadIdx.x * line_words; offset < tile_size; offset += threads * line_words) {
    const unsigned i = tile * tile_size + offset;
    if (i < n) asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(in + i)));
  }
}

// Elements i to i + 3. Only a tile that is not Whole pays for bounds checks, and zeros stand in for what it lacks.
template <bool Whole>
__device__ __forceinline__ uint4 load_four(const unsigned* in, int n, int i) {
  if (Whole) return __ldg(reinterpret_cast<const uint4*>(in + i));
  const auto element = [&](int k) { return i + k < n ? in[i + k] : 0; };
  return {element(0), element(1), element(2), element(3)};
}

template <bool Whole>
__device__ __forceinline__ void store_four(unsigned* out, int n, int i, uint4 v) {
  if (Whole) {
    *reinterpret_cast<uint4*>(out + i) = v;
  } else {
    if (i < n) out[i] = v.x;
    if (i + 1 < n) out[i + 1] = v.y;
    if (i + 2 < n) out[i + 2] = v.z;
    if (i + 3 < n) out[i + 3] = v.w;
  }
}

// `per_warp` is shared. It holds first each warp's total, and then the sum of all that comes before that warp's rows.
template <bool Whole>
__device__ __forceinline__ void scan_tile(const unsigned* in, unsigned* out, int n, Board* boards, int tile,
                                          unsigned* per_warp) {
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  const int first = tile * tile_size + warp * vectors_per_thread * row_size + 4 * lane;

  // Later blocks are waiting for the total, so it comes before the scan.
  uint4 vectors[vectors_per_thread];
#pragma unroll
  for (int row = 0; row < vectors_per_thread; ++row) vectors[row] = load_four<Whole>(in, n, first + row * row_size);
  unsigned mine = 0;
#pragma unroll
  for (const uint4& v : vectors) mine += v.x + v.y + v.z + v.w;
  const unsigned warp_total = warp_sum(mine);
  if (lane == 0) per_warp[warp] = warp_total;
  __syncthreads();

  if (warp == 0) {
    const unsigned total = lane < warps ? per_warp[lane] : 0;
    const unsigned tile_total = warp_sum(total);
    if (lane == 0) boards[tile].write({Covers::own_tile, tile_total});
    const unsigned before_tile = look_back(boards, tile, lane);
    if (lane == 0) boards[tile].write({Covers::all_so_far, before_tile + tile_total});
    const unsigned before_warp = before_tile + warp_scan(total, lane) - total;
    if (lane < warps) per_warp[lane] = before_warp;
  }
  __syncthreads();

  unsigned before_row = per_warp[warp];
#pragma unroll
  for (int row = 0; row < vectors_per_thread; ++row) {
    const uint4 v = vectors[row];
    const unsigned last = before_row + warp_scan(v.x + v.y + v.z + v.w, lane);
    store_four<Whole>(out, n, first + row * row_size, {last - v.w - v.z - v.y, last - v.w - v.z, last - v.w, last});
    before_row = __shfl_sync(all_lanes, last, 31);
  }
}

__global__ void __launch_bounds__(threads, blocks_per_multiprocessor)
    scan_in_one_pass(const unsigned* in, unsigned* out, int n, Board* boards, int* tiles_taken) {
  __shared__ int ticket;
  __shared__ unsigned per_warp[warps];

  // Blocks may start in any order. Taking tiles by ticket means that a block waits only for blocks that have started.
  // They do start nearly in order, which is good enough for a prefetch.
  if (threadIdx.x == 0) ticket = atomicAdd(tiles_taken, 1);
  prefetch_tile(in, n, blockIdx.x + tiles_fetched_ahead);
  __syncthreads();

  // The whole block takes one branch, as the barriers inside require.
  const int tile = ticket;
  if (tile < n / tile_size) {
    scan_tile<true>(in, out, n, boards, tile, per_warp);
  } else {
    scan_tile<false>(in, out, n, boards, tile, per_warp);
  }
}

void scan(const unsigned* in, unsigned* out, int n) {
  // The ticket counter lies behind the boards, so that one fill clears both.
  const int tiles = (n - 1) / tile_size + 1;
  const size_t bytes = tiles * sizeof(Board) + sizeof(int);
  Board* boards = nullptr;
  cudaMalloc(&boards, bytes);
  cudaMemsetAsync(boards, 0, bytes);
  scan_in_one_pass<<<tiles, threads>>>(in, out, n, boards, reinterpret_cast<int*>(boards + tiles));
  cudaFree(boards);
}
