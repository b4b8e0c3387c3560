#pragma once

#include "debug/trace/debug_run.h"
#include "debug/trace/query.h"

namespace gridmark {

enum class MemoryKind : std::uint8_t {
  allocation,  ///< one of the lab's arrays, or from cudaMalloc
  shared,
  other,    ///< a local array, or a __device__ or __constant__ variable
  nowhere,  ///< the address is in no array
};

/// One place at which a finding happens: what to trace, and what decides whether compute-sanitizer can see it.
struct FaultSite {
  int launch = 0;  ///< 0 if no thread is to blame
  Dim3 thread{0, 0, 0}, block{0, 0, 0};
  std::optional<Element> element;
  MemoryKind memory = MemoryKind::nowhere;
  bool across_warps = false;   ///< of a race
  int earlier_stray_line = 0;  ///< of another access before it that would end the kernel on a GPU
};

/// Runs the case to find one. Of a race it prefers one between two warps. Nothing for a finding that is not about
/// memory or results, or that the unoptimised build does not show.
std::optional<FaultSite> find_fault_site(DebugRun& debug, const Lab& lab, const Case& c, const Finding& finding);

/// Whether `find_fault_site` has anything to look for.
bool has_fault_site(FindingKind kind);

}  // namespace gridmark
