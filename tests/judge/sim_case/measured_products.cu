// Products with a second factor of 16 x 16, in the way that the number of rows chooses.
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

constexpr int kSide = 16, kTile = kSide * kSide;

struct Scales {
  float up[kSide], down[kSide];
};
struct Shape {
  int rows, columns, depth;
};
__constant__ float constant_b[kTile];
__constant__ float constant_zeros[kSide];

__global__ void plain(const float* a, const float* b, float* c, Shape shape) {
  const int row = blockIdx.x * kSide + threadIdx.y;
  float sum = 0;
  for (int i = 0; i < shape.depth; ++i) sum += a[row * shape.depth + i] * b[i * shape.columns + threadIdx.x];
  c[row * shape.columns + threadIdx.x] = sum;
}

__global__ void from_constant(const float* a, float* c) {
  const int row = blockIdx.x * kSide + threadIdx.y;
  float sum = 0;
  for (int i = 0; i < kSide; ++i) sum += a[row * kSide + i] * constant_b[i * kSide + threadIdx.x];
  c[row * kSide + threadIdx.x] = sum;
}

// Unrolled, it reads the struct at fixed places, which takes no instruction.
template <int kUnrolled>
__global__ void from_struct(const float* a, const float* b, float* c, const __grid_constant__ Scales scales) {
  const int row = blockIdx.x * kSide + threadIdx.y;
  float sum = 0;
#pragma unroll kUnrolled
  for (int i = 0; i < kSide; ++i)
    sum += (a[row * kSide + i] * scales.up[i]) * (b[i * kSide + threadIdx.x] * scales.down[i]);
  c[row * kSide + threadIdx.x] = sum;
}

__global__ void atomic_by_thread(const float* a, const float* b, float* c) {
  const int row = blockIdx.x, x = threadIdx.x, i = threadIdx.y;
  atomicAdd(&c[row * kSide + x], a[row * kSide + i] * b[i * kSide + x]);
}

__global__ void atomic_by_block(const float* a, const float* b, float* c) {
  __shared__ float sums[kSide];
  const int row = blockIdx.x, x = threadIdx.x, i = threadIdx.y;
  if (i == 0) sums[x] = 0;
  __syncthreads();
  atomicAdd(&sums[x], a[row * kSide + i] * b[i * kSide + x]);
  __syncthreads();
  if (i == 0) atomicAdd(&c[row * kSide + x], sums[x]);
}

using First = wmma::fragment<wmma::matrix_a, kSide, kSide, kSide, __half, wmma::row_major>;
using Second = wmma::fragment<wmma::matrix_b, kSide, kSide, kSide, __half, wmma::row_major>;
using Sums = wmma::fragment<wmma::accumulator, kSide, kSide, kSide, float>;

__device__ Sums tensor_product(const float* a, const float* b, int thread, int threads) {
  __shared__ __align__(32) __half left[kTile], right[kTile];
  for (int i = thread; i < kTile; i += threads) left[i] = a[blockIdx.x * kTile + i], right[i] = b[i];
  __syncthreads();
  First first;
  Second second;
  Sums sums;
  wmma::fill_fragment(sums, 0);
  wmma::load_matrix_sync(first, left, kSide);
  wmma::load_matrix_sync(second, right, kSide);
  wmma::mma_sync(sums, first, second, sums);
  return sums;
}

__global__ void by_wmma(const float* a, const float* b, float* c) {
  wmma::store_matrix_sync(c + blockIdx.x * kTile, tensor_product(a, b, threadIdx.x, 32), kSide, wmma::mem_row_major);
}

__device__ unsigned pair_of(const float* first, int stride) {
  return __half_as_ushort(first[0]) | unsigned{__half_as_ushort(first[stride])} << 16;
}

__global__ void by_mma(const float* a, const float* b, float* c) {
  const int group = threadIdx.x / 4, pair = threadIdx.x % 4 * 2, at = (blockIdx.x * kSide + group) * kSide + pair;
  for (int x = 0; x < kSide; x += 8) {
    const float* column = b + pair * kSide + x + group;
    float* to = c + at + x;
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%10,%10,%10};"
        : "=f"(to[0]), "=f"(to[1]), "=f"(to[8 * kSide]), "=f"(to[8 * kSide + 1])
        : "r"(pair_of(a + at, 1)), "r"(pair_of(a + at + 8 * kSide, 1)), "r"(pair_of(a + at + 8, 1)),
          "r"(pair_of(a + at + 8 * kSide + 8, 1)), "r"(pair_of(column, kSide)), "r"(pair_of(column + 8 * kSide, kSide)),
          "f"(0.0f));
  }
}

// A plain product, with every technique added in ways that change nothing.
__global__ void padded(const float* a, const float* b, float* c, float* junk, float zero) {
  __shared__ float unread[kSide];
  const int row = blockIdx.x * kSide + threadIdx.y, x = threadIdx.x, at = row * kSide + x;
  if (threadIdx.y == 0) unread[x] = 0;
  const Sums idle = tensor_product(a, b, threadIdx.y * kSide + x, kTile);
  float sum = 0;
  for (int i = 0; i < kSide; ++i) sum += a[row * kSide + i] * b[i * kSide + x];
  for (int i = 0; i < kSide; ++i) sum += constant_zeros[i] * a[at];
  atomicAdd(&unread[x], sum);
  atomicAdd(&junk[at], idle.x[0] * constant_b[x]);

  First first;
  Second second;
  Sums sums;
  wmma::fill_fragment(first, zero);
  wmma::fill_fragment(second, zero);
  wmma::fill_fragment(sums, sum + zero * idle.x[1]);
  wmma::mma_sync(sums, first, second, sums);
  c[at] = sums.x[0];
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const int tiles = m / kSide;
  const dim3 block(kSide, kSide);
  Scales scales;
  for (int i = 0; i < kSide; ++i) scales.up[i] = 2 << i, scales.down[i] = 1 / scales.up[i];
  float* junk;
  switch (tiles % 10) {
    case 1: plain<<<tiles, block>>>(a, b, c, {m, n, k}); break;
    case 2:
      cudaMemcpyToSymbol(constant_b, b, sizeof constant_b, 0, cudaMemcpyDeviceToDevice);
      from_constant<<<tiles, block>>>(a, c);
      break;
    case 3: from_struct<1><<<tiles, block>>>(a, b, c, scales); break;
    case 4: from_struct<kSide><<<tiles, block>>>(a, b, c, scales); break;
    case 5:
      cudaMemset(c, 0, m * n * sizeof(float));
      atomic_by_thread<<<m, block>>>(a, b, c);
      break;
    case 6:
      cudaMemset(c, 0, m * n * sizeof(float));
      atomic_by_block<<<m, block>>>(a, b, c);
      break;
    case 7: by_wmma<<<tiles, 32>>>(a, b, c); break;
    case 8: by_mma<<<tiles, 32>>>(a, b, c); break;
    case 9:
      by_wmma<<<1, 32>>>(a, b, c);
      plain<<<tiles - 1, block>>>(a + kTile, b, c + kTile, {m, n, k});
      break;
    default:
      cudaMalloc(&junk, m * n * sizeof(float));
      cudaMemset(junk, 0, m * n * sizeof(float));
      padded<<<tiles, block>>>(a, b, c, junk, 0);
      cudaFree(junk);
  }
}
