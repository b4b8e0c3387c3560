// An Image that is made for tracing has a probe, a variable's mark, wherever a variable of the source gets a value or a
// place in memory. A mark does nothing by itself; `mark_lines` has it call the trace.
#pragma once

#include <memory>

#include "cuda/ptx/value_type.h"
#include "cuda/sim/program.h"

namespace gridmark::sim {

struct VariableMark {
  enum class Storage : u8 {
    in_register,        ///< the instruction before has written it to `value`
    local,              ///< it is at `address` from now on, and its function is about to start
    parameter,          ///< of the kernel, at `address`
    shared_by_threads,  ///< in shared, global or constant memory; the mark only tells its type
  };

  Storage storage;
  std::string name;
  u64 declaration;  ///< tells it from other variables with that name
  std::shared_ptr<const ptx::ValueType> type;
  Value value{};
  std::optional<Value> unset{};  ///< a predicate of the lanes in which `value` holds nothing
  Address address = 0;
  bool may_only_move = false;  ///< unless the value is new, nvcc has only moved the variable to another register

  /// The mark is the Action of its instruction.
  void operator()(Warp& /*warp*/, Mask /*lanes*/) const {}
};

/// Null if the instruction is not a variable's mark.
inline const VariableMark* variable_mark_of(const Instruction& instruction) {
  return instruction.action == nullptr ? nullptr : instruction.action->target<VariableMark>();
}

}  // namespace gridmark::sim
