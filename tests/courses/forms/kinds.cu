#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <numeric>
#include <vector>

template <class T>
std::vector<T> fetched(const T* array, int count) {
  std::vector<T> copy(count);
  cudaMemcpy(copy.data(), array, count * sizeof(T), cudaMemcpyDeviceToHost);
  return copy;
}

template <class T>
__global__ void halve(const T* in, T* out, int n, T flip) {
  for (int i = threadIdx.x; i < n; i += 64) out[i] = in[i] / 2 ^ flip;
}

template <class From, class To>
__global__ void scale(const From* in, To* out, int n, float factor, float offset = 0) {
  for (int i = threadIdx.x; i < n; i += 64) out[i] = factor * static_cast<float>(in[i]) + offset;
}

__global__ void count_up(int* out, int n) {
  for (int i = threadIdx.x; i < n; i += 64) out[i] = i;
}

__device__ float block_sums[32];

__global__ void add_up(const float* in, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += 32) sum += in[i];
  block_sums[threadIdx.x] = sum;
}

void pass_wide(const uint64_t* in, uint64_t* out, int n) { halve<uint64_t><<<1, 64>>>(in, out, n, 0); }

void wrong_wide_in_its_last_bit(const long long* in, long long* out, int n) { halve<<<1, 64>>>(in, out, n, 1LL); }

void pass_short_floats(const __half* in, __nv_bfloat16* out, int n) { scale<<<1, 64>>>(in, out, n, 3); }

void wrong_short_floats(const __half* in, __nv_bfloat16* out, int n) { pass_short_floats(in, out, n); }

extern "C" void pass_from_a_file(const unsigned char* in, short* out, int n) { scale<<<1, 64>>>(in, out, n, 3); }

void forbidden_from_a_file(const unsigned char* in, short* out, int n) {
  std::vector<short> tripled;
  for (const unsigned char value : fetched(in, n)) tripled.push_back(3 * value);
  cudaMemcpy(out, tripled.data(), n * sizeof(short), cudaMemcpyHostToDevice);
}

void pass_any_larger(const short* in, int* out, int n) { scale<<<1, 64>>>(in, out, n, 1, 7); }

void wrong_not_larger(const short* in, int* out, int n) { scale<<<1, 64>>>(in, out, n, 1); }

float pass_adding_block_sums(const float* in, int n) {
  add_up<<<1, 32>>>(in, n);
  float sums[32];
  cudaMemcpyFromSymbol(sums, block_sums, sizeof sums);
  return std::accumulate(sums, sums + 32, 0.0f);
}

float forbidden_adding_block_sums(const float* in, int n) { return pass_adding_block_sums(in, n); }

void pass_from_nothing(int* out, int n) { count_up<<<1, 64>>>(out, n); }

void forbidden_from_nothing(int* out, int n) {
  std::vector<int> numbers(n);
  std::iota(numbers.begin(), numbers.end(), 0);
  cudaMemcpy(out, numbers.data(), n * sizeof(int), cudaMemcpyHostToDevice);
}

__global__ void triple_unless_negative(const int* in, int* out, int n, bool skips) {
  for (int i = threadIdx.x; i < n; i += 64) {
    if (in[i] >= 0 || !skips) out[i] = in[i] >= 0 ? 3 * in[i] : -1;
  }
}

void triple_host_array(const short* in, int* out, int n, bool skips) {
  const std::vector<int> wide(in, in + n);
  int* own = nullptr;
  cudaMalloc(&own, 2 * n * sizeof(int));
  cudaMemcpy(own, wide.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  triple_unless_negative<<<1, 64>>>(own, own + n, n, skips);
  cudaMemcpy(out, own + n, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaDeviceReset();
}

void pass_widening_on_the_host(const short* in, int* out, int n) { triple_host_array(in, out, n, false); }

void wrong_leaving_a_host_array(const short* in, int* out, int n) { triple_host_array(in, out, n, true); }

void bounds_of_a_host_array(const short* in, int* out, int n) {
  triple_host_array(in, out, n, false);
  out[n] = 0;
}

void forbidden_signs(const float* in, int* out, int n) {
  std::vector<int> signs;
  for (const float value : fetched(in, n)) signs.push_back(value > 0);
  int* own = nullptr;
  cudaMalloc(&own, n * sizeof(int));
  cudaMemcpy(own, signs.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  scale<<<1, 64>>>(own, out, n, 1);
  cudaFree(own);
}

void wrong_unwritten_though_larger(const short* in, float* out, int n) { scale<<<1, 64>>>(in, out, n / 2, 1, 7); }
