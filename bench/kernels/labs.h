// What the harness knows of each lab: its arrays, how to call it, and the sizes to check and time.

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "device.h"

enum class Role {
  data,     // Arrives random, and is compared afterwards.
  output,   // Arrives unspecified, and is compared afterwards.
  scratch,  // Arrives unspecified, and is not compared.
};

struct Array {
  Role role;
  Element element;
  size_t count;

  size_t bytes() const { return count * size_bytes(element); }
};

using Pointers = std::vector<void*>;  // One for each of a problem's arrays.

// A lab at one size.
struct Problem {
  std::string name;
  std::vector<Array> arrays;
  double tolerance = 0;  // Absolute: the data is of order 1.
  std::function<void(void* entry, const Pointers&)> call;

  // What to time beside the lab's own solutions, where there is such a thing.
  std::string cublas_name = {};
  std::function<void(const Pointers&)> cublas = {};
  bool bound_by_copy = false;  // The least traffic is that of copying the first array.
};

struct Lab {
  std::string symbol;  // The lab's function, mangled.
  std::vector<Problem> checked;
  std::vector<Problem> timed;
};

// Throws if no lab has this name.
Lab find_lab(const std::string& name);
