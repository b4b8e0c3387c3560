// Asynchronous copies, pipelines, barrier objects and atomics of libcu++.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "scenario.cuh"

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void read_anothers_copy(const int* in, int* out) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = tile[threadIdx.x % 32];  // expect: race
}
SCENARIO(waiting_orders_only_ones_own_copies) { read_anothers_copy<<<1, 64>>>(counting(64), unwritten(64)); }

__global__ void wait_for_too_few(const int* in, int* out) {
  __shared__ int tiles[2][32];
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&tiles[stage][threadIdx.x], &in[threadIdx.x], sizeof(int));
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  out[threadIdx.x] = tiles[0][threadIdx.x];
  out[threadIdx.x] += tiles[1][threadIdx.x];  // expect: uninitialized-read
}
SCENARIO(the_newest_group_is_still_in_flight) {
  int* out = unwritten(32);
  wait_for_too_few<<<1, 32>>>(counting(32), out);
  CHECK(at(out, 3) == 6);
}

__global__ void copy_past_the_end(const int* in) {
  __shared__ alignas(16) int tile[32];
  __pipeline_memcpy_async(&tile[4 * threadIdx.x], &in[4 * threadIdx.x], 16);  // expect: out-of-bounds
  __pipeline_commit();
  __pipeline_wait_prior(0);
}
SCENARIO(copies_have_bounds) { copy_past_the_end<<<1, 8>>>(counting(30)); }

constexpr int kTile = 16;

__global__ void multiply_with_barrier(const float* a, const float* b, float* c, int k) {
  __shared__ float a_tile[kTile][kTile], b_tile[kTile][kTile];
  __shared__ Barrier barrier;
  const int x = threadIdx.x, y = threadIdx.y;
  if (x == 0 && y == 0) init(&barrier, kTile * kTile);
  __syncthreads();
  float sum = 0;
  for (int k0 = 0; k0 < k; k0 += kTile) {
    cuda::memcpy_async(&a_tile[y][x], &a[y * k + k0 + x], sizeof(float), barrier);
    cuda::memcpy_async(&b_tile[y][x], &b[(k0 + y) * kTile + x], sizeof(float), barrier);
    barrier.arrive_and_wait();
    for (int i = 0; i < kTile; ++i) sum += a_tile[y][i] * b_tile[i][x];
    barrier.arrive_and_wait();
  }
  c[y * kTile + x] = sum;
}
SCENARIO(a_barrier_object_orders_a_block) {
  float* c = unwritten<float>(kTile * kTile);
  multiply_with_barrier<<<1, dim3(kTile, kTile)>>>(counting<float>(kTile * 64), zeros<float>(kTile * 64), c, 64);
  CHECK(at(c, 17) == 0);
}

__global__ void one_phase_a_round(int* out, int rounds) {
  __shared__ int tile[64];
  __shared__ Barrier barrier;
  if (threadIdx.x == 0) init(&barrier, 64);
  __syncthreads();
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x] = round;
    barrier.arrive_and_wait();
    if (threadIdx.x < 32) out[threadIdx.x] = tile[threadIdx.x + 32];  // expect: race
  }
}
SCENARIO(a_phase_orders_nothing_in_the_next) { one_phase_a_round<<<1, 64>>>(unwritten(64), 2); }

__global__ void producer_and_consumer(const int* in, int* out, int stages) {
  __shared__ int tiles[2][32];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const bool produces = threadIdx.x < 32;
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state,
                                      produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (int stage = 0; stage < stages; ++stage) {
    if (produces) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&tiles[stage % 2][threadIdx.x], &in[32 * stage + threadIdx.x], sizeof(int), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      out[threadIdx.x - 32] += tiles[stage % 2][63 - threadIdx.x];
      pipeline.consumer_release();
    }
  }
}
SCENARIO(a_partitioned_pipeline) {
  int* out = zeros(32);
  producer_and_consumer<<<1, 64>>>(counting(160), out, 5);
  CHECK(at(out, 31) == 320);
}

__global__ void pass_message(int* flag, int* message, int* out) {
  cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
  if (threadIdx.x == 32) {
    *message = 42;
    ready.store(1, cuda::memory_order_release);
  } else if (threadIdx.x == 0) {
    while (ready.load(cuda::memory_order_acquire) == 0) continue;
    *out = *message;
  }
}
SCENARIO(release_and_acquire) {
  int* out = zeros(1);
  pass_message<<<1, 64>>>(zeros(1), zeros(1), out);
  CHECK(at(out, 0) == 42);
}
