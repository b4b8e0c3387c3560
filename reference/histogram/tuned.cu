// histogram, tuned: a copy of the bins for each lane, so that counting never meets a bank conflict.
//
// With one set of bins in shared memory, the 32 bytes of a warp pick banks at random, and the fullest bank takes three
// or four passes. Here a block has 32 sets, interleaved so that all of lane l's counters lie in bank l. A warp then
// counts 32 bytes in one pass whatever their values, and the time does not depend on the data. The block's warps still
// share the sets, so the additions stay atomic.
//
// What is left is to keep memory busy. A thread loads 16 bytes at a time, and asks for its part of the next tile before
// it counts this one. There are only a few blocks on each multiprocessor, which take the tiles in turn, so the counters
// are cleared and merged only a few hundred times in all.

constexpr int bin_count = 256;
constexpr int threads = 512;
constexpr int blocks_per_multiprocessor = 2;
constexpr int vectors_per_thread = 4;
constexpr int tile_vectors = threads * vectors_per_thread;
constexpr int tile_bytes = tile_vectors * sizeof(uint4);
static_assert(threads >= bin_count && threads % 32 == 0);

using Counters = unsigned[bin_count][32];

// One thread's part of a tile.
struct Share {
  uint4 vectors[vectors_per_thread];
};

__device__ __forceinline__ Share load_share(const unsigned char* __restrict__ data, int tile) {
  const uint4* mine = reinterpret_cast<const uint4*>(data) + tile * tile_vectors + threadIdx.x;
  Share share;
#pragma unroll
  for (int j = 0; j < vectors_per_thread; ++j) share.vectors[j] = __ldg(mine + j * threads);
  return share;
}

__device__ __forceinline__ void count_word(Counters& counters, int lane, unsigned word) {
#pragma unroll
  for (int byte = 0; byte < 4; ++byte) {
    // One instruction picks the byte out. Each 4 in the selector stands for a byte of the second argument, a zero.
    atomicAdd(&counters[__byte_perm(word, 0, 0x4440 + byte)][lane], 1);
  }
}

__global__ void __launch_bounds__(threads, blocks_per_multiprocessor)
    count_by_lane(const unsigned char* __restrict__ data, unsigned* bins, int n) {
  __shared__ Counters counters;
  const int lane = threadIdx.x % 32;
  const int whole_tiles = n / tile_bytes;

  // The first loads are under way while the counters are cleared.
  int tile = blockIdx.x;
  Share next = {};
  if (tile < whole_tiles) next = load_share(data, tile);
  for (int bin = threadIdx.x / 32; bin < bin_count; bin += threads / 32) counters[bin][lane] = 0;
  __syncthreads();

  while (tile < whole_tiles) {
    const Share share = next;
    tile += gridDim.x;
    if (tile < whole_tiles) next = load_share(data, tile);
#pragma unroll
    for (const uint4& v : share.vectors) {
      count_word(counters, lane, v.x);
      count_word(counters, lane, v.y);
      count_word(counters, lane, v.z);
      count_word(counters, lane, v.w);
    }
  }

  // The whole grid shares the bytes that fill no tile.
  for (unsigned i = whole_tiles * tile_bytes + blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads) {
    atomicAdd(&counters[data[i]][lane], 1);
  }
  __syncthreads();

  // A thread adds up one bin. Each lane goes through the copies in another order, to stay out of the others' banks.
  if (threadIdx.x < bin_count) {
    unsigned count = 0;
#pragma unroll
    for (int copy = 0; copy < 32; ++copy) count += counters[threadIdx.x][copy ^ lane];
    atomicAdd(&bins[threadIdx.x], count);
  }
}

void histogram(const unsigned char* data, unsigned* bins, int n) {
  int device = 0, multiprocessors = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  const int blocks = min((n - 1) / tile_bytes + 1, blocks_per_multiprocessor * multiprocessors);
  cudaMemsetAsync(bins, 0, bin_count * sizeof(unsigned));
  count_by_lane<<<blocks, threads>>>(data, bins, n);
}
