// What every probe shares: device buffers and the format of a recording.
//
// A probe defines `void probe()` and prints one line per operation, the same on every card:
//
//   label: word word ...          hexadecimal bit patterns or error names, compared exactly
//   label ~TOL: number number ... compared with |a - b| <= TOL * max(1, |b|), NaN equal to NaN
//
// Labels are unique within a probe and hold neither a colon nor a tilde.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using s8 = signed char;
using s16 = short;
using s32 = int;
using s64 = long long;

// A call that has to succeed prints nothing unless it fails. scripts/record-hardware refuses such a line.
#define MUST(...) must((__VA_ARGS__), #__VA_ARGS__)

inline void must(cudaError_t error, const std::string& what) {
  if (error == cudaSuccess) return;
  std::printf("unexpected failure of %s: %s\n", what.c_str(), cudaGetErrorName(error));
  std::fflush(stdout);
  cudaGetLastError();
}

inline void finish_launch(const std::string& label) {
  must(cudaGetLastError(), "launching " + label);
  must(cudaDeviceSynchronize(), "running " + label);
}

template <class T>
u64 to_bits(T value) {
  static_assert(sizeof(T) <= sizeof(u64));
  u64 bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T>
T from_bits(u64 bits) {
  static_assert(sizeof(T) <= sizeof(u64));
  T value;
  std::memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

template <class T>
void print_exact(const std::string& label, const std::vector<T>& values) {
  std::printf("%s:", label.c_str());
  for (const T& value : values) std::printf(" %llx", to_bits(value));
  std::printf("\n");
}

template <class T>
void print_approximate(const std::string& label, double tolerance, const std::vector<T>& values) {
  std::printf("%s ~%g:", label.c_str(), tolerance);
  for (const double value : values) {
    if (value != value) {
      std::printf(" nan");
    } else {
      std::printf(" %.*g", sizeof(T) == sizeof(double) ? 17 : 9, value);
    }
  }
  std::printf("\n");
}

// SplitMix64: the standard library's distributions differ between implementations.
class Random {
 public:
  explicit Random(u64 seed) : state_(seed) {}

  u64 next() {
    u64 z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  // In [low, high), exact for bounds of few bits.
  double between(double low, double high) { return low + (high - low) * (static_cast<double>(next() >> 24) * 0x1p-40); }

 private:
  u64 state_;
};

// first, first + 1, ...
template <class T>
std::vector<T> counting(size_t count, int first = 1) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(first + static_cast<int>(i));
  return values;
}

// An array in device memory, always initialised.
template <class T>
class Buffer {
 public:
  explicit Buffer(const std::vector<T>& values) : count_(values.size()) {
    MUST(cudaMalloc(&data_, bytes()));
    MUST(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
  }
  explicit Buffer(size_t count) : Buffer(std::vector<T>(count)) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { MUST(cudaFree(data_)); }

  T* get() const { return data_; }
  size_t bytes() const { return count_ * sizeof(T); }

  std::vector<T> read() const {
    std::vector<T> values(count_);
    MUST(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t count_;
};

// Waits for the last launch and prints what it left in `out`.
template <class T>
void print_result(const std::string& label, const Buffer<T>& out) {
  finish_launch(label);
  print_exact(label, out.read());
}
