// Accesses to one place that differ in width, in kind or in stream.
#include "scenario.cuh"

__global__ void read_half_written_pair(int* pair, long long* out) {
  pair[0] = 1;
  __syncthreads();
  *out = *reinterpret_cast<long long*>(pair) + 1;  // expect -G: uninitialized-read warning
}
SCENARIO(a_wide_read_needs_every_byte) { read_half_written_pair<<<1, 1>>>(unwritten(2), unwritten<long long>(1)); }

__global__ void write_byte_of_read_word(int* data, int* out) {
  if (threadIdx.x == 0) data[0] = data[2] = 5;
  if (threadIdx.x == 0) *out = data[1];
  if (threadIdx.x == 32) reinterpret_cast<char*>(data)[5] = 7;  // expect: race
}
SCENARIO(a_read_outlives_a_narrower_access) { write_byte_of_read_word<<<1, 64>>>(zeros(3), zeros(1)); }

__global__ void read_after_atomic(int* count, int* out) {
  if (threadIdx.x == 0) atomicAdd(count, 1);
  if (threadIdx.x == 32) *out = *count;  // expect: race
}
SCENARIO(a_plain_read_races_with_an_earlier_atomic) { read_after_atomic<<<1, 64>>>(zeros(1), zeros(1)); }

__global__ void take_others_flag(int* flag, int* data, int* out) {
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    *data = 1;
    __threadfence();
    atomicExch(flag, 1);
  }
  if (blockIdx.x == 1 && threadIdx.x == 0) out[0] = atomicAdd(flag, 0);
  if (blockIdx.x == 1 && threadIdx.x == 32) out[1] = *data;  // expect: race
}
SCENARIO(a_flag_orders_only_the_thread_that_reads_it) { take_others_flag<<<2, 64>>>(zeros(1), zeros(1), zeros(2)); }

__global__ void produce(int* data) { data[threadIdx.x] = 9; }
__global__ void consume(const int* data, int* out) {
  out[threadIdx.x] = data[threadIdx.x];  // expect: race "on streams that nothing orders"
}
SCENARIO(the_default_stream_ignores_a_non_blocking_one) {
  int *data = zeros(32), *out = zeros(32);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaDeviceSynchronize();
  produce<<<1, 32, 0, stream>>>(data);
  consume<<<1, 32>>>(data, out);
}
