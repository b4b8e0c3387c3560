// An array's alignment counts whatever path its address takes. Only optimised code has a GPU's layout.
#include <cstdint>

#include "scenario.cuh"

__device__ __forceinline__ void fill(float* array, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) array[i] = i;
  __syncthreads();
}

__device__ __forceinline__ float sum_of(float4 four) { return four.x + four.y + four.z + four.w; }

template <std::uintptr_t kAlignment>
__device__ __forceinline__ float* rounded_up(float* pointer) {
  return reinterpret_cast<float*>((reinterpret_cast<std::uintptr_t>(pointer) + kAlignment - 1) & ~(kAlignment - 1));
}

__device__ __noinline__ float read_misplaced(const float* array) {
  return sum_of(reinterpret_cast<const float4*>(array)[threadIdx.x]);  // expect -O: misaligned "at byte 12 of"
}
__global__ void passes_misplaced(float* out) {
  __shared__ float odd[3], tile[128];
  fill(odd, 3), fill(tile, 128);
  out[threadIdx.x] = odd[threadIdx.x % 3] + read_misplaced(tile);
}
SCENARIO(a_misplaced_array_is_passed) { passes_misplaced<<<1, 32>>>(unwritten<float>(32)); }

__device__ __noinline__ float read_lucky(const float* array) {
  return sum_of(reinterpret_cast<const float4*>(array)[threadIdx.x]);  // expect -O: misaligned warning "happens to"
}
// If a function only ever gets one array, nvcc moves that behind the kernel's others. So this one gets two.
__global__ void passes_lucky(const float* in, float* out) {
  __shared__ float tile[128], odd[3];
  fill(tile, 128), fill(odd, 3);
  out[threadIdx.x] = odd[threadIdx.x % 3] + read_lucky(tile) + read_lucky(in);
}
SCENARIO(an_array_that_is_aligned_by_luck_is_passed) {
  passes_lucky<<<1, 32>>>(counting<float>(128), unwritten<float>(32));
}

__device__ __noinline__ float read_fours(const float* array) {
  return sum_of(reinterpret_cast<const float4*>(array)[threadIdx.x]);
}
__global__ void passes_aligned(float* out) {
  __shared__ float odd[3];
  __shared__ __align__(16) float tile[128];
  fill(odd, 3), fill(tile, 128);
  out[threadIdx.x] = odd[threadIdx.x % 3] + read_fours(tile);
}
SCENARIO(an_aligned_array_is_passed) { passes_aligned<<<1, 32>>>(unwritten<float>(32)); }

__device__ __noinline__ float read_own_array() {
  __shared__ float tile[128];
  fill(tile, 128);
  return sum_of(reinterpret_cast<float4*>(tile)[threadIdx.x]);  // expect -O: misaligned "at byte 12 of"
}
__global__ void calls_owner(float* out) {
  __shared__ float odd[3];
  fill(odd, 3);
  out[threadIdx.x] = odd[threadIdx.x % 3] + read_own_array();
}
SCENARIO(a_called_function_has_the_array) { calls_owner<<<1, 32>>>(unwritten<float>(32)); }

__global__ void stores_misplaced(float* out) {
  __shared__ float4* volatile pointer;
  __shared__ float tile[128];
  if (threadIdx.x == 0) pointer = reinterpret_cast<float4*>(tile);
  fill(tile, 128);
  out[threadIdx.x] = sum_of(pointer[threadIdx.x]);  // expect -O: misaligned "at byte 8 of"
}
SCENARIO(a_misplaced_address_is_stored) { stores_misplaced<<<1, 32>>>(unwritten<float>(32)); }

__global__ void stores_then_rounds(float* out) {
  __shared__ float space[131];
  __shared__ float* volatile pointer;
  if (threadIdx.x == 0) pointer = space;
  fill(space, 131);
  out[threadIdx.x] = read_fours(rounded_up<16>(pointer));
}
SCENARIO(a_stored_address_is_rounded) { stores_then_rounds<<<1, 32>>>(unwritten<float>(32)); }

__global__ void rounds_too_little(float* out) {
  __shared__ float odd[2], space[132];
  fill(odd, 2), fill(space, 132);
  const auto* tile = reinterpret_cast<float4*>(rounded_up<8>(space));
  out[threadIdx.x] = odd[threadIdx.x % 2] + sum_of(tile[threadIdx.x]);  // expect -O: misaligned "at byte 8 of"
}
SCENARIO(an_address_is_rounded_too_little) { rounds_too_little<<<1, 32>>>(unwritten<float>(32)); }

__device__ __noinline__ float read_as_it_can(const float* array) {
  const float* own = array + 4 * threadIdx.x;
  if (reinterpret_cast<std::uintptr_t>(array) % 16 == 0) return sum_of(*reinterpret_cast<const float4*>(own));
  return own[0] + own[1] + own[2] + own[3];
}
__constant__ float three[3], weights[128];
__global__ void tests_the_address(float* out) {
  __shared__ float lucky[128], odd[3], misplaced[128];
  fill(lucky, 128), fill(odd, 3), fill(misplaced, 128);
  out[threadIdx.x] = odd[threadIdx.x % 3] + three[threadIdx.x % 3];
  out[threadIdx.x] += read_as_it_can(lucky) + read_as_it_can(misplaced) + read_as_it_can(weights);
}
SCENARIO(a_function_tests_the_address) { tests_the_address<<<1, 32>>>(unwritten<float>(32)); }

__device__ __noinline__ float read_constants(const float* array) {
  return sum_of(reinterpret_cast<const float4*>(array)[threadIdx.x]);  // expect -O: misaligned warning "weights"
}
__global__ void passes_constants(float* out) { out[threadIdx.x] = read_constants(weights); }
SCENARIO(a_constant_array_is_passed) { passes_constants<<<1, 32>>>(unwritten<float>(32)); }

__device__ __noinline__ float read_locals(const float* array, int which) {
  return sum_of(reinterpret_cast<const float4*>(array)[which]);  // expect -O: misaligned warning
}
__global__ void passes_locals(float* out, int which) {
  float own[9];
  for (int i = 0; i < 9; ++i) own[i] = i;
  out[threadIdx.x] = read_locals(own, which);
}
SCENARIO(a_local_array_is_passed) { passes_locals<<<1, 32>>>(unwritten<float>(32), 1); }

// In the next two, the rounded pointer is 4 bytes into its array, so a float4's offset is no multiple of 8.
__global__ void rounded_and_ordered(float* out, int last) {
  __shared__ float odd[3], space[132];
  fill(odd, 3);
  auto* tile = reinterpret_cast<float4*>(rounded_up<16>(space));
  tile[threadIdx.x] = {odd[threadIdx.x % 3], 1, 2, static_cast<float>(threadIdx.x)};
  const float own = reinterpret_cast<float*>(tile + threadIdx.x)[last];
  __syncthreads();
  const float4 other = tile[31 - threadIdx.x];
  CHECK(other.w == 31 - threadIdx.x);
  out[threadIdx.x] = own + sum_of(other);
}
SCENARIO(neighbours_behind_a_rounded_pointer) { rounded_and_ordered<<<1, 32>>>(unwritten<float>(32), 3); }

__global__ void rounded_and_racing(float* out) {
  __shared__ float odd[3], space[132];
  fill(odd, 3);
  float* words = rounded_up<16>(space);
  reinterpret_cast<float4*>(words)[threadIdx.x] = {odd[threadIdx.x % 3], 1, 2, 3};  // expect: race
  out[threadIdx.x] = words[4 * (threadIdx.x ^ 1) + 3];
}
SCENARIO(a_race_behind_a_rounded_pointer) { rounded_and_racing<<<1, 32>>>(unwritten<float>(32)); }
