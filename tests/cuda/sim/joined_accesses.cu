// The kernels of joined_accesses_test.cpp, which finds lines by their comments. One warp runs each.
#include "scenario.cuh"

constexpr int kWords = 1280;

__device__ __forceinline__ void fill(float* array, int count) {
#pragma unroll 1
  for (int i = threadIdx.x; i < count; i += blockDim.x) array[i] = i;
  __syncthreads();
}

template <class Use>
__global__ void with_tile(float* out, int one, Use use) {
  __shared__ float tile[kWords];
  fill(tile, kWords);
  const float value = use(tile, threadIdx.x, one);
  __syncthreads();
  out[threadIdx.x] = value + tile[one * threadIdx.x];
}

#define TILE_CASE(name, ...)                                                     \
  struct name {                                                                  \
    __device__ float operator()(float* s, int t, int one) const { __VA_ARGS__; } \
  };                                                                             \
  static void run_##name() { with_tile<<<1, 32>>>(unwritten<float>(32), 1, name()); }

// clang-format off
TILE_CASE(Four, s += 4 * t; return s[0] + s[1] + s[2] + s[3])
TILE_CASE(Broadcast, s += 4 * one; return s[0] + s[1] + s[2] + s[3])
TILE_CASE(Fixed, return s[8] + s[9] + s[10] + s[11])
TILE_CASE(Three, s += 4 * t; return s[3] + s[0] + s[2])
TILE_CASE(Pairs, s += 2 * t; return s[0] + s[1] + s[2] + s[3])
TILE_CASE(Straddling, s += 4 * t; return s[1] + s[2])
TILE_CASE(Unproved, s += (3 + one) * t; return s[0] + s[1] + s[2] + s[3])
TILE_CASE(Volatile, volatile float* v = s + 4 * t; return v[0] + v[1] + v[2] + v[3])
TILE_CASE(Synced, s += 4 * t; const float a = s[0] + s[1]; __syncwarp(); return a + s[2] + s[3])
TILE_CASE(Stored, s += 4 * t; const float a = s[0] + s[1]; s[512 * one] = a; return s[2] + s[3])
TILE_CASE(Column, s += 32 * t; return s[0] + s[1] + s[2] + s[3])
TILE_CASE(Padded, s += 36 * t; return s[0] + s[1] + s[2] + s[3])
TILE_CASE(Stores, s += 4 * t; s[3] = t, s[0] = one, s[1] = 2, s[2] = 3; return 0)
TILE_CASE(ThreeStores, s += 4 * t; s[0] = t, s[1] = one, s[2] = 2; return 0)
TILE_CASE(Interleaved, s += 2 * t; s[0] = t, s[512] = one, s[1] = 2, s[513] = 3; return 0)
// clang-format on

SCENARIO(all) {
  run_Four(), run_Broadcast(), run_Fixed(), run_Three(), run_Pairs(), run_Straddling(), run_Unproved();
  run_Volatile(), run_Synced(), run_Stored(), run_Column(), run_Padded();
  run_Stores(), run_ThreeStores(), run_Interleaved();
}

template <int kBefore>
__global__ void after_another_array(float* out) {
  __shared__ float before[kBefore], tile[128];
  fill(before, kBefore), fill(tile, 128);
  const float* own = tile + 4 * threadIdx.x;
  const float sum = own[0] + own[1] + own[2] + own[3];  // after another array
  out[threadIdx.x] = sum + before[threadIdx.x % kBefore];
}
SCENARIO(at_byte_8) { after_another_array<2><<<1, 32>>>(unwritten<float>(32)); }
SCENARIO(at_byte_12) { after_another_array<3><<<1, 32>>>(unwritten<float>(32)); }
SCENARIO(at_byte_16) { after_another_array<4><<<1, 32>>>(unwritten<float>(32)); }

__global__ void read_rows(double* out, int rounds) {
  __shared__ double tile[32][16];
  for (int i = 0; i < 16; ++i) tile[i * 2 + threadIdx.x / 16][threadIdx.x % 16] = i;
  __syncthreads();
  double sum = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    const double* own = tile[threadIdx.x] + 2 * (round % 8);
    sum += own[0];  // the first part
    sum *= own[1];  // the second part
  }
  out[threadIdx.x] = sum;
}
SCENARIO(two_lines_in_a_loop) { read_rows<<<1, 32>>>(unwritten<double>(32), 10); }
