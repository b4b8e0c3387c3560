// One problem's arrays on the device.

#pragma once

#include <vector>

#include "labs.h"

class Workspace {
 public:
  explicit Workspace(const Problem& problem) : problem_(problem) {
    for (const Array& array : problem.arrays) {
      memory_.push_back(allocate(array.bytes()));
      pointers_.push_back(memory_.back().get());
    }
  }

  const Pointers& pointers() const { return pointers_; }

  // Gives the data arrays their starting values, the same each time.
  void fill() const {
    for (size_t i = 0; i < pointers_.size(); ++i) {
      const Array& array = problem_.arrays[i];
      if (array.role == Role::data) fill_random(pointers_[i], array.element, array.count, i);
    }
  }

  // Fills the other arrays with NaN, so that a missing write shows in the result.
  void poison() const {
    for (size_t i = 0; i < pointers_.size(); ++i) {
      const Array& array = problem_.arrays[i];
      if (array.role != Role::data) require(cudaMemset(pointers_[i], 0xff, array.bytes()));
    }
  }

  size_t mismatches(const Workspace& expected) const {
    size_t total = 0;
    for (size_t i = 0; i < pointers_.size(); ++i) {
      const Array& array = problem_.arrays[i];
      if (array.role == Role::scratch) continue;
      total += count_mismatches(pointers_[i], expected.pointers_[i], array.element, array.count, problem_.tolerance);
    }
    return total;
  }

 private:
  const Problem& problem_;
  std::vector<DeviceMemory> memory_;
  Pointers pointers_;
};
