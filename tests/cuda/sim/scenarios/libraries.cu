// Right and wrong uses of Thrust, CUB and cuRAND.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>

#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_reduce.cuh>

#include "scenario.cuh"

using thrust::device;
using thrust::for_each_n;

// A macro, so that the call is on the line of its scenario.
#define SUM(in, count, scratch_bytes, claimed_bytes)                                        \
  do {                                                                                      \
    size_t bytes = claimed_bytes;                                                           \
    cub::DeviceReduce::Sum(unwritten<char>(scratch_bytes), bytes, in, unwritten(1), count); \
  } while (false)

SCENARIO(a_whole_range) {
  int* sum = zeros(1);
  size_t bytes = 256;
  cub::DeviceReduce::Sum(unwritten<char>(256), bytes, counting(100), sum, 100);
  CHECK(at(sum, 0) == 4950);
}
SCENARIO(a_range_past_the_end) { SUM(zeros(100), 101, 256, 256); }    // expect: out-of-bounds
SCENARIO(an_unwritten_input) { SUM(unwritten(100), 100, 256, 256); }  // expect: uninitialized-read warning
int* all_but_last(int count) {
  int* array = unwritten(count);
  cudaMemset(array, 0, (count - 1) * sizeof(int));
  return array;
}
SCENARIO(an_unwritten_end) { SUM(all_but_last(100), 100, 256, 256); }   // expect: uninitialized-read warning
SCENARIO(a_host_pointer) { SUM(kept(new int[100]()), 100, 256, 256); }  // expect: out-of-bounds "not device memory"
SCENARIO(enough_scratch) { SUM(zeros(9000), 9000, 4096, 4096); }
SCENARIO(too_little_scratch) { SUM(zeros(9000), 9000, 4, 4096); }  // expect: out-of-bounds

struct CountAtomically {
  int* bins;
  __device__ void operator()(int x) const { atomicAdd(bins + x % 4, 1); }
};
SCENARIO(a_functor_with_atomics) {
  int* bins = zeros(4);
  for_each_n(device, counting(1000), 1000, CountAtomically{bins});
  CHECK(at(bins, 3) == 250);
}

struct Count {
  int* bins;
  __device__ void operator()(int x) const { bins[x % 4] += 1; }  // expect: race
};
SCENARIO(a_race_in_a_functor) { for_each_n(device, counting(1000), 1000, Count{zeros(4)}); }

using Reduce = cub::BlockReduce<int, 64>;
using Scan = cub::BlockScan<int, 64>;

__global__ void scan_twice(int* out) {
  __shared__ Scan::TempStorage storage;
  int x = 1;
  Scan(storage).InclusiveSum(x, x);
  __syncthreads();
  Scan(storage).InclusiveSum(x, out[threadIdx.x]);
}
SCENARIO(storage_reused_after_a_barrier) {
  int* out = unwritten(64);
  scan_twice<<<1, 64>>>(out);
  CHECK(at(out, 63) == 64 * 65 / 2);
}

__global__ void sum_twice(int* out) {
  __shared__ Reduce::TempStorage storage;
  const int first = Reduce(storage).Sum(1);
  const int second = Reduce(storage).Sum(2);  // expect: race
  if (threadIdx.x == 0) *out = first + second;
}
SCENARIO(storage_reused_without_a_barrier) { sum_twice<<<1, 64>>>(unwritten(1)); }

__global__ void sum_in_dynamic_storage(int* out) {
  extern __shared__ Reduce::TempStorage dynamic_storage[];
  const int sum = Reduce(dynamic_storage[0]).Sum(1);  // expect: out-of-bounds
  if (threadIdx.x == 0) *out = sum;
}
SCENARIO(too_little_storage) { sum_in_dynamic_storage<<<1, 64, 4>>>(unwritten(1)); }

__global__ void sum_valid_items(const int* in, int* out, int count) {
  __shared__ Reduce::TempStorage storage;
  int x;
  if (threadIdx.x < count) x = in[threadIdx.x];
  const int sum = Reduce(storage).Sum(x, count);
  if (threadIdx.x == 0) *out = sum;
}
SCENARIO(threads_without_items_are_left_out) {
  int* out = unwritten(1);
  sum_valid_items<<<1, 64>>>(counting(40), out, 40);
  CHECK(at(out, 0) == 780);
}

__global__ void sum_all_items(const int* in, int* out, int count) {
  __shared__ Reduce::TempStorage storage;
  int x;
  if (threadIdx.x < count) x = in[threadIdx.x];
  const int sum = Reduce(storage).Sum(x);  // expect -G: uninitialized-read "passes `x`"
  if (threadIdx.x == 0) *out = sum;
}
SCENARIO(threads_without_items_are_counted) {
  int* out = unwritten(1);
  sum_all_items<<<1, 64>>>(counting(40), out, 40);
  CHECK(at(out, 0) == 780);
}

__global__ void load_from_a_partial_tile(int* out) {
  __shared__ int tile[128];
  tile[threadIdx.x] = 1;
  __syncthreads();
  int items[2];
  cub::LoadDirectStriped<64>(threadIdx.x, tile, items);  // expect -G: uninitialized-read warning "tile[64]"
  out[threadIdx.x] = items[0] + items[1];
}
SCENARIO(an_unwritten_input_in_shared_memory) { load_from_a_partial_tile<<<1, 64>>>(unwritten(64)); }

// cuRAND's states have this shape.
struct Padded {
  int first[2];
  float last;
  double wide;
};
__global__ void set_members(Padded* padded, bool all) {
  padded->first[0] = padded->first[1] = padded->wide = 1;
  if (all) padded->last = 1;
}
__global__ void copy_padded(const Padded* in, float* out) {
  Padded copy = *in;
  *out = copy.last + copy.wide;
}
SCENARIO(a_copy_reads_padding) {
  Padded* padded = unwritten<Padded>(1);
  set_members<<<1, 1>>>(padded, true);
  copy_padded<<<1, 1>>>(padded, unwritten<float>(1));
}

__global__ void copy_incomplete(const Padded* in, float* out) {
  Padded copy = *in;
  *out = copy.last + copy.wide;  // expect -G: uninitialized-read warning "by a copy"
}
SCENARIO(a_copy_reads_an_unwritten_member) {
  Padded* padded = unwritten<Padded>(1);
  set_members<<<1, 1>>>(padded, false);
  copy_incomplete<<<1, 1>>>(padded, unwritten<float>(1));
}
