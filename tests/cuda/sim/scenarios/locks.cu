// Locks, the scopes of atomics, and compare-and-swap loops.
#include <cuda/atomic>

#include "scenario.cuh"

// One thread of each warp takes the lock. The second warp's atomics and fences have block scope.
__global__ void lock_with_both_scopes(int* lock, int* sum) {
  if (threadIdx.x % 32 != 0) return;
  const bool narrow = threadIdx.x == 32;
  while ((narrow ? atomicCAS_block(lock, 0, 1) : atomicCAS(lock, 0, 1)) != 0) continue;
  narrow ? __threadfence_block() : __threadfence();
  *sum += 1;
  narrow ? __threadfence_block() : __threadfence();
  narrow ? atomicExch_block(lock, 0) : atomicExch(lock, 0);
}
SCENARIO(any_scope_serves_within_a_block) {
  int* sum = zeros(1);
  lock_with_both_scopes<<<1, 96>>>(zeros(1), sum);
  CHECK(at(sum, 0) == 3);
}

__global__ void lock_each_bin(int* locks, int* bins) {
  const int bin = (blockIdx.x * 7 + threadIdx.x * 3) % 50;
  while (atomicCAS(locks + bin, 0, 1) != 0) continue;
  __threadfence();
  bins[bin] += 1;
  __threadfence();
  *static_cast<volatile int*>(locks + bin) = 0;
}
SCENARIO(many_locks_released_by_volatile_stores) {
  int* bins = zeros(50);
  lock_each_bin<<<40, 100>>>(zeros(50), bins);
  CHECK(at(bins, 17) == 80);
}

SCENARIO(a_lock_in_one_launch) { lock_each_bin<<<4, 100>>>(zeros(50), zeros(50)); }
SCENARIO(a_lock_in_many_launches) {
  for (int i = 0; i < 10; ++i) lock_each_bin<<<4, 100>>>(zeros(50), zeros(50));
}

// If the reader comes first, it leaves the data alone. So the writer has nothing to acquire.
__global__ void publish_under_a_lock(int* lock, volatile int* is_ready, int* data) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  if (blockIdx.x == 0) {
    data[0] = 7;
    *is_ready = 1;
  } else {
    __threadfence();
    if (*is_ready != 0) data[1] = data[0];
  }
  __threadfence();
  atomicExch(lock, 0);
}
SCENARIO(a_holder_that_only_publishes_needs_no_acquire) {
  publish_under_a_lock<<<2, 1>>>(zeros(1), zeros(1), zeros(2));
}

__global__ void count_holders(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  if (++*count != gridDim.x) __threadfence();
  atomicExch(lock, 0);
}
SCENARIO(a_holder_that_knows_it_is_last_needs_no_release) { count_holders<<<3, 1>>>(zeros(1), zeros(1)); }

__global__ void lock_with_block_scope(int* lock, int* sum) {
  while (atomicCAS_block(lock, 0, 1) != 0) continue;  // expect: race "atomic only within its block"
  __threadfence();
  *sum += 1;
  __threadfence();
  atomicExch_block(lock, 0);  // expect: race "atomic only within its block"
}
SCENARIO(a_block_scope_lock_across_blocks) { lock_with_block_scope<<<2, 1>>>(zeros(1), zeros(1)); }

__global__ void unlock_with_no_fence(int* lock, volatile int* owner) {
  if (threadIdx.x % 32 != 0) return;
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *owner = blockIdx.x + threadIdx.x + 1;  // expect: race "no fence comes between"
  atomicExch(lock, 0);
}
SCENARIO(no_fence_before_unlocking) { unlock_with_no_fence<<<2, 1>>>(zeros(1), zeros(1)); }

__global__ void unlock_in_block_with_no_fence(int* lock, volatile int* owner) {
  if (threadIdx.x % 32 != 0) return;
  while (atomicCAS_block(lock, 0, 1) != 0) continue;
  __threadfence_block();
  *owner = threadIdx.x + 1;  // expect: race "no fence comes between"
  atomicExch_block(lock, 0);
}
SCENARIO(nor_within_a_block) { unlock_in_block_with_no_fence<<<1, 64>>>(zeros(1), zeros(1)); }

__global__ void lock_with_no_fence(int* lock, int* sum) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  *sum += 1;  // expect: race "no fence follows"
  __threadfence();
  atomicExch(lock, 0);
}
SCENARIO(no_fence_after_locking) { lock_with_no_fence<<<2, 1>>>(zeros(1), zeros(1)); }

__global__ void lock_in_block_with_no_fence(int* lock, int* sum) {
  if (threadIdx.x % 32 != 0) return;
  while (atomicCAS_block(lock, 0, 1) != 0) continue;
  *sum += 1;  // expect: race "no fence follows"
  __threadfence_block();
  atomicExch_block(lock, 0);
}
SCENARIO(nor_after_locking_within_a_block) { lock_in_block_with_no_fence<<<1, 64>>>(zeros(1), zeros(1)); }

__global__ void one_skips_the_lock(int* lock, volatile int* owner) {
  if (blockIdx.x == 0) {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *owner = 1;
    __threadfence();
    atomicExch(lock, 0);
  } else {
    *owner = 2;  // expect -G: race
  }
}
SCENARIO(a_lock_binds_only_those_that_take_it) { one_skips_the_lock<<<2, 1>>>(zeros(1), zeros(1)); }

__global__ void store_beside_an_atomic(int* word) {
  if (threadIdx.x == 0) atomicExch(word, 1);
  if (threadIdx.x == 32) *static_cast<volatile int*>(word) = 2;  // expect: race
}
SCENARIO(a_volatile_store_is_not_an_update) { store_beside_an_atomic<<<1, 64>>>(zeros(1)); }

__global__ void add_in_own_block(int* sums, int* total) {
  atomicAdd_block(sums + blockIdx.x, 1);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd_system(total, sums[blockIdx.x]);
}
SCENARIO(block_scope_within_each_block) {
  int* total = zeros(1);
  add_in_own_block<<<3, 96>>>(zeros(3), total);
  CHECK(at(total, 0) == 288);
}

__global__ void one_block_adds_narrowly(int* sum) {
  if (blockIdx.x == 1 && threadIdx.x == 40) atomicAdd_block(sum, 1);  // expect: race "atomic only within its block"
  atomicAdd(sum, 1);
}
SCENARIO(one_narrow_atomic_among_many) { one_block_adds_narrowly<<<3, 64>>>(zeros(1)); }

template <cuda::thread_scope kScope>
using Ref = cuda::atomic_ref<int, kScope>;

__global__ void release_and_acquire(int* flags, int* data) {
  const Ref<cuda::thread_scope_device> first(flags[0]), second(flags[1]), third(flags[2]);
  if (blockIdx.x == 0) {
    data[0] = 1;
    first.store(1, cuda::memory_order_release);
    data[1] = 2;
    cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device);
    second.store(1, cuda::memory_order_relaxed);
    data[2] = 4;
    third.store(1);
  } else if (blockIdx.x == 1) {
    first.fetch_add(1, cuda::memory_order_relaxed);
  } else {
    while (first.load(cuda::memory_order_acquire) != 2) continue;
    data[3] = data[0];
    while (second.load(cuda::memory_order_relaxed) == 0) continue;
    cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
    data[3] += data[1];
    third.wait(0);
    data[3] += data[2];
  }
}
SCENARIO(atomic_ref_orders_as_it_is_asked_to) {
  int* data = zeros(4);
  release_and_acquire<<<3, 1>>>(zeros(3), data);
  CHECK(at(data, 3) == 7);
}

__global__ void count_without_acquiring(int* count, int* data) {
  data[blockIdx.x] = 1;
  if (Ref<cuda::thread_scope_device>(*count).fetch_add(1, cuda::memory_order_release) == 0) return;
  data[2] = data[0];  // expect: race "no fence follows"
}
SCENARIO(an_ordering_that_is_named_is_all_there_is) { count_without_acquiring<<<2, 1>>>(zeros(1), zeros(3)); }

__global__ void overwrite_the_flag(int* word, int* data) {
  const Ref<cuda::thread_scope_device> flag(*word);
  if (blockIdx.x == 0) data[0] = 1;
  if (blockIdx.x == 0) flag.store(1, cuda::memory_order_release);
  if (blockIdx.x == 1) flag.store(2, cuda::memory_order_relaxed);
  if (blockIdx.x == 2 && flag.load(cuda::memory_order_acquire) == 2) data[1] = data[0];  // expect: race
}
SCENARIO(a_store_ends_a_release_sequence) { overwrite_the_flag<<<3, 1>>>(zeros(1), zeros(2)); }

__device__ double add_by_swapping(double* target, double amount) {
  auto* word = reinterpret_cast<unsigned long long*>(target);
  unsigned long long found = *word, expected;
  do {
    expected = found;
    found = atomicCAS(word, expected, __double_as_longlong(__longlong_as_double(expected) + amount));
  } while (found != expected);
  return __longlong_as_double(expected);
}

__device__ void raise_to(float* target, float value) {
  union {
    float real;
    int bits;
  } seen;
  seen.real = *target;
  while (seen.real < value) {
    const int expected = seen.bits;
    seen.bits = atomicCAS(reinterpret_cast<int*>(target), expected, __float_as_int(value));
    if (seen.bits == expected) return;
  }
}

__global__ void update_by_swapping(double* sum, double* before, float* most, int* counts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  before[i] = add_by_swapping(sum, 0.5);
  raise_to(most, i % 100);
  int count;
  do {
    count = counts[0];
  } while (atomicCAS(counts, count, count + 1) != count);
  int expected = counts[1];
  while (!Ref<cuda::thread_scope_device>(counts[1]).compare_exchange_weak(expected, expected + 2)) continue;
}
SCENARIO(a_plain_read_may_seed_a_swap_loop) {
  double* sum = zeros<double>(1);
  float* most = zeros<float>(1);
  int* counts = zeros(2);
  update_by_swapping<<<3, 40>>>(sum, zeros<double>(120), most, counts);
  CHECK(at(sum, 0) == 60 && at(most, 0) == 99 && at(counts, 0) == 120 && at(counts, 1) == 240);
}

__global__ void keep_the_seed(int* count, int* out) {
  const int seed = *count;  // expect: race
  int found = seed, expected;
  do {
    expected = found;
    found = atomicCAS(count, expected, expected + 1);
  } while (found != expected);
  out[blockIdx.x] = seed;
}
SCENARIO(but_not_if_the_seed_is_used_too) { keep_the_seed<<<2, 1>>>(zeros(1), zeros(2)); }

__global__ void swap_once(int* count) {
  const int seed = *count;  // expect: race
  atomicCAS(count, seed, seed + 1);
}
SCENARIO(nor_if_the_swap_is_not_retried) { swap_once<<<2, 1>>>(zeros(1)); }

__global__ void clear_and_swap(double* sum) {
  if (blockIdx.x == 0)
    *sum = 1;  // expect: race
  else
    add_by_swapping(sum, 1);
}
SCENARIO(a_swap_loop_still_races_with_a_plain_store) { clear_and_swap<<<2, 1>>>(zeros<double>(1)); }
