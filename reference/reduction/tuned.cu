// reduction, tuned: wide loads, many of them under way at once, and almost nothing else.
//
// A sum reads each element once and writes next to nothing, so it is as fast as the loads are. Memory only runs at full
// rate when many bytes are waiting, so a thread asks for all of its share, 16 bytes at a time, before it adds anything.
// The tree comes once for each 32 KB and runs on shuffles, with a single barrier.

constexpr int threads = 512;
constexpr int warps = threads / 32;
constexpr int vectors_per_thread = 4;
constexpr int tile_size = threads * vectors_per_thread * 4;
constexpr unsigned all_lanes = 0xffffffff;

__device__ __forceinline__ float warp_sum(float value) {
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(all_lanes, value, distance);
  return value;
}

// This thread's part of the sum of a tile. Only the last tile can be short, and it is read one float at a time.
__device__ __forceinline__ float thread_sum(const float* __restrict__ tile, int length) {
  float mine = 0;
  if (length < tile_size) {
    for (int i = threadIdx.x; i < length; i += threads) mine += tile[i];
    return mine;
  }
  float4 vectors[vectors_per_thread];
#pragma unroll
  for (int j = 0; j < vectors_per_thread; ++j) {
    vectors[j] = reinterpret_cast<const float4*>(tile)[j * threads + threadIdx.x];
  }
#pragma unroll
  for (const float4& v : vectors) mine += (v.x + v.y) + (v.z + v.w);
  return mine;
}

__global__ void __launch_bounds__(threads) add_tiles(const float* __restrict__ in, float* total, int n) {
  __shared__ float warp_totals[warps];
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  const int first = blockIdx.x * tile_size;

  const float warp_total = warp_sum(thread_sum(in + first, min(tile_size, n - first)));
  if (lane == 0) warp_totals[warp] = warp_total;
  __syncthreads();

  if (warp == 0) {
    const float tile_total = warp_sum(lane < warps ? warp_totals[lane] : 0.0f);
    if (lane == 0) atomicAdd(total, tile_total);
  }
}

void sum(const float* in, float* total, int n) {
  cudaMemsetAsync(total, 0, sizeof(float));
  add_tiles<<<(n - 1) / tile_size + 1, threads>>>(in, total, n);
}
