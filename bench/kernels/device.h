// Device memory for the harness: owning it, filling it and comparing it.

#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>

// Throws unless `status` is a success.
void require(cudaError_t status);

struct DeviceFree {
  void operator()(void* memory) const { cudaFree(memory); }
};
using DeviceMemory = std::unique_ptr<void, DeviceFree>;

DeviceMemory allocate(size_t bytes);

enum class Element { f32, f64, i32 };

inline size_t size_bytes(Element element) { return element == Element::f64 ? 8 : 4; }

// The same seed gives the same values: reals in [-1, 1), or integers of any size.
void fill_random(void* array, Element element, size_t count, unsigned seed);

// Counts the elements that differ by more than `tolerance`. A NaN on either side counts.
size_t count_mismatches(const void* actual, const void* expected, Element element, size_t count, double tolerance);
