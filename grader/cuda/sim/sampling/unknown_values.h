// What unsampled blocks would have written is unknown, and so is all that is computed from it. Probes follow that
// through the registers, lane by lane. Arithmetic on unknown values is harmless, but if one decides an address or a
// branch, nothing that the block does next is certain.
#pragma once

#include <exception>

#include "cuda/sim/program.h"

namespace gridmark::sim {

/// What the probes and the Pager tell each other about the instruction that is running.
struct UnknownLanes {
  Mask sources = 0;         ///< lanes with an unknown operand
  Mask loaded = 0;          ///< lanes that have read an unknown byte
  bool are_pooled = false;  ///< lanes may get or store one another's values, as with an atomic or a fragment
  Mask watched = 0;         ///< at a variable's mark, the lanes in which it is unknown

  /// The lanes whose results are unknown.
  Mask stored() const { return are_pooled && (sources | loaded) != 0 ? kAllLanes : sources | loaded; }
};

/// Thrown where an unknown value would decide what a thread does.
struct DependsOnUnknown : std::exception {};

/// A copy of the program that follows unknown values. It refers to `lanes`, and feeds `results` if that is not null.
Program probe_unknown_values(const Program& program, UnknownLanes& lanes, std::shared_ptr<ResultWatch> results);

}  // namespace gridmark::sim
