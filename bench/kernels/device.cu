#include "device.h"

#include <cstdint>
#include <stdexcept>
#include <type_traits>

namespace {

constexpr unsigned block_size = 256;

unsigned grid_size(size_t count) { return (count + block_size - 1) / block_size; }

// The output function of SplitMix64.
__device__ uint64_t scramble(uint64_t x) {
  x *= 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

template <typename T>
__global__ void fill_kernel(T* array, size_t count, uint64_t seed) {
  const size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (i >= count) return;
  const uint64_t bits = scramble((seed << 32) + i + 1);
  if constexpr (std::is_integral_v<T>) {
    array[i] = static_cast<T>(bits);
  } else {
    array[i] = static_cast<T>((bits >> 11) * 0x1p-52 - 1.0);
  }
}

template <typename T>
__global__ void compare_kernel(const T* actual, const T* expected, size_t count, double tolerance,
                               unsigned* mismatches) {
  const size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (i >= count) return;
  const double error = fabs(static_cast<double>(actual[i]) - static_cast<double>(expected[i]));
  if (!(error <= tolerance)) atomicAdd(mismatches, 1);
}

// Calls `action` with a value of the C++ type that `element` stands for.
template <typename Action>
void with_type(Element element, Action action) {
  switch (element) {
    case Element::f32: action(float{}); break;
    case Element::f64: action(double{}); break;
    case Element::i32: action(int{}); break;
  }
  require(cudaGetLastError());
}

}  // namespace

void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

DeviceMemory allocate(size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes));
  return DeviceMemory(memory);
}

void fill_random(void* array, Element element, size_t count, unsigned seed) {
  with_type(element, [&](auto value) {
    fill_kernel<<<grid_size(count), block_size>>>(static_cast<decltype(value)*>(array), count, seed);
  });
}

size_t count_mismatches(const void* actual, const void* expected, Element element, size_t count, double tolerance) {
  unsigned mismatches = 0;
  const DeviceMemory counter = allocate(sizeof mismatches);
  require(cudaMemset(counter.get(), 0, sizeof mismatches));
  with_type(element, [&](auto value) {
    using T = decltype(value);
    compare_kernel<<<grid_size(count), block_size>>>(static_cast<const T*>(actual), static_cast<const T*>(expected),
                                                     count, tolerance, static_cast<unsigned*>(counter.get()));
  });
  require(cudaMemcpy(&mismatches, counter.get(), sizeof mismatches, cudaMemcpyDeviceToHost));
  return mismatches;
}
