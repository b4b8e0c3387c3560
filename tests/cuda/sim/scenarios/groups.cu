// Cooperative groups, as tutorials use them.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>

#include "scenario.cuh"

namespace cg = cooperative_groups;

__device__ int sum_over(cg::thread_group group, int* cells, int value) {
  const int rank = group.thread_rank();
  for (int gap = group.size() / 2; gap > 0; gap /= 2) {
    cells[rank] = value;
    group.sync();
    if (rank < gap) value += cells[rank + gap];
    group.sync();
  }
  return value;
}
__global__ void sum_by_generic_groups(int* out) {
  __shared__ int cells[64];
  const cg::thread_block block = cg::this_thread_block();
  const int whole = sum_over(block, cells, 1);
  const cg::thread_group tile = cg::tiled_partition(block, 16);
  const int part = sum_over(tile, cells + block.thread_rank() / 16 * 16, 1);
  if (block.thread_rank() == 0) *out = whole + part;
}
SCENARIO(generic_groups) {
  int* out = zeros(1);
  sum_by_generic_groups<<<1, 64>>>(out);
  CHECK(at(out, 0) == 80);
}

__global__ void sum_by_grid_stride(const float* in, float* out, int n) {
  const cg::grid_group grid = cg::this_grid();
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  float sum = 0;
  for (size_t i = grid.thread_rank(); i < n; i += grid.size()) sum += in[i];
  sum = cg::reduce(warp, sum, cg::plus<float>());
  if (warp.thread_rank() == 0) atomicAdd(out, sum);
}
SCENARIO(ranks_in_the_grid) {
  float* out = zeros<float>(1);
  sum_by_grid_stride<<<2, 64>>>(counting<float>(300), out, 300);
  CHECK(at(out, 0) == 44850);
}

__global__ void compact_odd(const int* in, int* out, int* count) {
  const int value = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (value % 2 == 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  int first = 0;
  if (active.thread_rank() == 0) first = atomicAdd(count, active.size());
  out[active.shfl(first, 0) + active.thread_rank()] = value;
}
SCENARIO(aggregated_atomics) {
  int *out = unwritten(64), *count = zeros(1);
  compact_odd<<<2, 64>>>(counting(128), out, count);
  CHECK(at(count, 0) == 64 && at(out, 63) % 2 == 1);
}

__global__ void tiles_of_two_warps(int* out) {
  __shared__ int cells[128];
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  cells[threadIdx.x] = threadIdx.x;
  tile.sync();
  out[threadIdx.x] = cg::reduce(tile, cells[threadIdx.x ^ 63], cg::plus<int>());
}
SCENARIO(tiles_that_span_warps) {
  int* out = unwritten(128);
  tiles_of_two_warps<<<1, 128>>>(out);
  CHECK(at(out, 0) == 2016 && at(out, 127) == 2016 + 64 * 64);
}

__global__ void read_beyond_tile(int* out) {
  __shared__ int cells[32];
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  cells[threadIdx.x] = 1;
  tile.sync();
  out[threadIdx.x] = cells[threadIdx.x ^ 8];  // expect: race
}
SCENARIO(a_tile_orders_only_its_own_threads) { read_beyond_tile<<<1, 32>>>(unwritten(32)); }

__global__ void sum_in_stages(const int* in, int* out, int stages) {
  __shared__ int tiles[2][64];
  const cg::thread_block block = cg::this_thread_block();
  int sum = 0;
  cg::memcpy_async(block, tiles[0], in, sizeof tiles[0]);
  for (int stage = 0; stage < stages; ++stage) {
    if (stage + 1 < stages) {
      cg::memcpy_async(block, tiles[(stage + 1) % 2], in + 64 * (stage + 1), sizeof tiles[0]);
      cg::wait_prior<1>(block);
    } else {
      cg::wait(block);
    }
    sum += tiles[stage % 2][63 - threadIdx.x];
    block.sync();
  }
  out[threadIdx.x] = sum;
}
SCENARIO(group_copies) {
  int* out = unwritten(64);
  sum_in_stages<<<1, 64>>>(counting(192), out, 3);
  CHECK(at(out, 63) == 192);
}

__global__ void read_without_waiting(const int* in, int* out) {
  __shared__ int tile[64];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in, sizeof tile);
  block.sync();
  out[threadIdx.x] = tile[63 - threadIdx.x];  // expect: uninitialized-read
}
SCENARIO(a_barrier_does_not_wait_for_copies) {
  int* out = unwritten(64);
  read_without_waiting<<<1, 64>>>(counting(64), out);
  CHECK(at(out, 0) == 63);
}
