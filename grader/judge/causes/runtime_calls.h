#pragma once

#include <span>

#include "cuda/syntax/node.h"

namespace gridmark::causes {

/// An argument of a function of the CUDA runtime that counts bytes.
struct ByteCount {
  enum class Measure : std::uint8_t { whole, row, pitch };

  std::string_view function;
  std::size_t count, pointer;  ///< the places of that argument, and of the memory that it measures
  Measure measure = Measure::whole;
};

/// The counts of a call, if it has as many arguments as they need.
std::vector<ByteCount> byte_counts_of(const syntax::Node& call);

}  // namespace gridmark::causes
