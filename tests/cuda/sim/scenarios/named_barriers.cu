// Barriers with a count of threads.
#include "scenario.cuh"

#define WAIT(id, count) asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(count) : "memory")
#define ARRIVE(id, count) asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(count) : "memory")

enum { kFull = 1, kEmpty = 2 };

__global__ void produce(int* out, int rounds, bool waits_for_room) {
  __shared__ int slot[32];
  const int lane = threadIdx.x % 32;
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x < 32) {
      if (round > 0 && waits_for_room) WAIT(kEmpty, 64);
      slot[lane] = round + 1;  // expect: race "slot"
      ARRIVE(kFull, 64);
    } else {
      WAIT(kFull, 64);
      out[32 * blockIdx.x + lane] += slot[31 - lane];
      if (waits_for_room) ARRIVE(kEmpty, 64);
    }
  }
}
SCENARIO(a_producer_that_runs_ahead) { produce<<<1, 64>>>(zeros(32), 3, false); }

SCENARIO(a_producer_and_a_consumer) {
  int* out = zeros(64);
  produce<<<2, 64>>>(out, 4, true);
  CHECK(at(out, 0) == 10 && at(out, 63) == 10);
}

__global__ void halves(int* out, int reach) {
  __shared__ int tile[128];
  tile[threadIdx.x] = 0;
  __syncthreads();
  WAIT(3 + threadIdx.x / 64, 64);
  tile[threadIdx.x] = threadIdx.x + 1;  // expect: race "tile"
  WAIT(1 + threadIdx.x / 64, 64);
  out[threadIdx.x] = tile[threadIdx.x ^ reach];
}
SCENARIO(a_barrier_orders_only_its_own_warps) { halves<<<1, 128>>>(unwritten(128), 64); }

SCENARIO(each_half_has_a_barrier) {
  int* out = unwritten(128);
  halves<<<1, 128>>>(out, 32);
  CHECK(at(out, 64) == 97);
}

__global__ void arrival_acquires_nothing(int* data) {
  if (threadIdx.x == 32) data[0] = 1;  // expect: race
  if (threadIdx.x < 32) ARRIVE(1, 64);
  if (threadIdx.x >= 32) WAIT(1, 64);
  if (threadIdx.x == 0) data[1] = data[0];
}
SCENARIO(a_warp_that_only_arrives_reads) { arrival_acquires_nothing<<<1, 64>>>(zeros(2)); }

__global__ void relay(int* data) {
  const int warp = threadIdx.x / 32;
  if (warp < 2) WAIT(1 + warp, 64);
  if (threadIdx.x == 64) data[0] = 7;
  if (threadIdx.x == 0) data[1] = data[0];
  if (warp > 0) ARRIVE(warp, 64);
  __syncthreads();
}
SCENARIO(order_passes_from_barrier_to_barrier) {
  int* data = zeros(2);
  relay<<<1, 96>>>(data);
  CHECK(at(data, 1) == 7);
}

__global__ void with_syncthreads(int* data) {
  data[threadIdx.x] = 1;
  if (threadIdx.x < 32) {
    WAIT(0, 64);
  } else {
    __syncthreads();
  }
  data[48 + threadIdx.x] = data[47 - threadIdx.x];
}
SCENARIO(a_count_of_the_whole_block) { with_syncthreads<<<1, 48>>>(zeros(96)); }

__global__ void pair_in_larger_block(int* data, int count) {
  if (threadIdx.x < 32) {
    data[threadIdx.x] = 1;
    ARRIVE(kFull, count);
    WAIT(kEmpty, count);
  } else if (threadIdx.x < 64) {
    WAIT(kFull, count);  // expect: barrier-divergence "waits for 96 threads"
    data[threadIdx.x] = data[threadIdx.x - 32];
    ARRIVE(kEmpty, count);
  }
}
SCENARIO(a_count_that_needs_a_warp_that_has_exited) { pair_in_larger_block<<<1, 128>>>(zeros(64), 96); }

SCENARIO(a_count_of_the_whole_block_leaves_out_exited_warps) {
  int* data = zeros(64);
  pair_in_larger_block<<<1, 128>>>(data, 128);
  CHECK(at(data, 63) == 1);
}

__global__ void too_many() {
  WAIT(1, 128);  // expect: barrier-divergence "the block has only 64"
}
SCENARIO(a_count_beyond_the_block) { too_many<<<1, 64>>>(); }

__global__ void others_leave() {
  if (threadIdx.x < 32) WAIT(1, 64);  // expect: barrier-divergence "only 32 come"
}
SCENARIO(warps_that_never_come) { others_leave<<<1, 96>>>(); }

__global__ void crossed() {
  WAIT(1 + threadIdx.x / 32, 64);  // expect: barrier-divergence "while others wait"
}
SCENARIO(warps_at_different_barriers) { crossed<<<1, 64>>>(); }

__global__ void counts_differ() {
  WAIT(1, threadIdx.x < 32 ? 96 : 64);  // expect: barrier-divergence "and of 96"
}
SCENARIO(two_counts_for_one_barrier) { counts_differ<<<1, 96>>>(); }

__global__ void odd_count(int count) {
  WAIT(1, count);  // expect: barrier-divergence "a count of 48"
}
SCENARIO(a_count_that_is_not_whole_warps) { odd_count<<<1, 48>>>(48); }

__global__ void split_warp() {
  WAIT(1 + threadIdx.x % 2, 32);  // expect: barrier-divergence "split between barriers 1 and 2"
}
SCENARIO(lanes_at_different_barriers) { split_warp<<<1, 32>>>(); }

__global__ void arrives_twice() {
  ARRIVE(1, 64);
  ARRIVE(1, 64);  // expect: barrier-divergence "again"
}
SCENARIO(a_warp_that_arrives_twice) { arrives_twice<<<1, 32>>>(); }
