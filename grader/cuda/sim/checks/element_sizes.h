// How large the elements are that an instruction reads or writes.
//
// The caller's arrays have their own sizes. Optimised code gives no types to any other memory, so that takes the size
// of the array whose elements are copied into it unchanged. Failing that, the instruction's own type decides.
#pragma once

#include "cuda/sim/checks/work_log.h"

namespace gridmark::sim {

class ElementSizes {
 public:
  ElementSizes(const WorkLog& log, const std::vector<GivenArray>& arrays);

  /// For the first of `arrays`, which the Step accesses.
  u32 of(const Program& program, u32 step, const std::vector<ArrayKey>& arrays) const;

 private:
  /// Shared memory belongs to one kernel. Global memory has no Program.
  using Memory = std::pair<const Program*, Address>;
  static Memory memory_of(const Program& program, const ArrayKey& array) {
    return {array.is_shared ? &program : nullptr, array.base};
  }
  static std::vector<std::pair<Memory, Memory>> copies_in(const WorkLog& log);

  std::map<Memory, u32> known_;
  u32 least_ = sizeof(u64), most_ = sizeof(u32);  ///< the bounds of a size that is taken from an instruction
};

}  // namespace gridmark::sim
