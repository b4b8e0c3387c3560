// What the host reads of a case's data. A count or a flag is too little to do the lab's work with, and so is ordinary.
#pragma once

#include <map>
#include <set>

#include "cuda/server/recording.h"
#include "lab/problem.h"

namespace gridmark {

/// This much may be read between two launches, whatever the lab.
constexpr std::uint64_t kFewBytes = 64;

struct HostReads {
  /// The steps that give the host more than is ordinary, each with the argument that it reads, if it reads one.
  std::map<std::size_t, std::optional<std::size_t>> in_bulk;
  bool has_ordinary = false;
  bool has_input_from_device = false;  ///< among those in bulk
};

/// A small input whose shape does not depend on the case's size, such as a filter's mask. The host may read it whole.
bool is_table(const Problem& problem, std::size_t argument);

/// The generated integer inputs, such as a sparse matrix's row starts, from which the host may plan its launches. If
/// there is no other input, the largest of them is the data, and is left out.
std::set<std::size_t> structure_of(const Problem& problem);

/// The array that holds this address, if it is one of the function's.
std::optional<std::size_t> argument_at(Address address, const std::vector<MemoryRange>& arguments);

HostReads host_reads(const Recording& recording, const Problem& problem, const std::vector<MemoryRange>& arguments);

}  // namespace gridmark
