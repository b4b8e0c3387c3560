// The starting values of one case. `repro` exports this header too; see element_type.h.
#pragma once

#include <cstring>
#include <memory>

#include "lab/array.h"
#include "lab/random_values.h"

namespace gridmark {

/// One array's starting values. Random ones are made where they are read, so that a large array costs no memory.
struct InputArray {
  RandomArray random;                   ///< has the type and the count in either case
  std::shared_ptr<const Array> stored;  ///< set if the values are from the oracle or a file

  /// Fills `out` with whole elements, from the one at `first`. Those past the end of stored values are left as they
  /// are.
  void read(std::uint64_t first, std::byte* out, std::size_t bytes) const {
    with_type(random.type, [&](auto zero) {
      if (stored) {
        const std::size_t offset = std::min(first * sizeof zero, stored->bytes.size());
        std::copy_n(stored->bytes.data() + offset, std::min(bytes, stored->bytes.size() - offset), out);
        return;
      }
      for (std::size_t i = 0; i < bytes / sizeof zero; ++i) {
        const auto value = random.at<decltype(zero)>(first + i);
        std::memcpy(out + i * sizeof value, &value, sizeof value);
      }
    });
  }

  Number operator[](std::uint64_t index) const {
    if (stored) return (*stored)[index];
    return with_type(random.type, [&](auto zero) -> Number { return random.at<decltype(zero)>(index); });
  }

  Array whole() const {
    Array array(random.type, random.count);
    read(0, array.bytes.data(), array.bytes.size());
    return array;
  }
};

struct Inputs {
  std::vector<InputArray> arrays;  ///< by argument; only those of filled arrays are used
  double magnitude = 1;            ///< as in oracle::Problem
};

}  // namespace gridmark
