#pragma once

#include <optional>
#include <string>

#include "debug/trace/debug_run.h"

namespace gridmark {

enum class MemoryKind : std::uint8_t {
  allocation,  ///< one of the lab's arrays, or memory from cudaMalloc
  shared,
  other,    ///< a local array, or a __device__ or __constant__ variable
  nowhere,  ///< the address is in no array
};

/// One place at which a finding happens. It tells what to trace, and whether compute-sanitizer can see the finding.
struct FaultSite {
  int launch = 0;  ///< counts from 1; 0 if no thread is involved
  Dim3 thread{0, 0, 0}, block{0, 0, 0};
  std::string element;  ///< "c[3][4]", for a race or a wrong result
  MemoryKind memory = MemoryKind::nowhere;
  bool across_warps = false;   ///< the two accesses of a race are in different warps
  int earlier_stray_line = 0;  ///< the line of an earlier invalid access, which would end the kernel on a GPU
};

/// Whether findings of this kind are about memory or results, and so can have a site.
bool has_fault_site(FindingKind kind);

/// Runs the case to find a site of `finding`, whose kind must be one that has sites. For a race, it prefers a site
/// between two warps. Nothing if the unoptimised build does not show the finding.
std::optional<FaultSite> find_fault_site(DebugRun& debug, const Lab& lab, const Case& c, const Finding& finding);

}  // namespace gridmark
