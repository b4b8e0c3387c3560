// Which instruction's result each instruction uses, worked out from a Program's Steps without running it.
#pragma once

#include <span>
#include <unordered_map>

#include "cuda/sim/program.h"

namespace gridmark::sim {

class Dataflow {
 public:
  explicit Dataflow(const Program& program);

  /// The Steps whose result the Step `reader` may find in `slot`. There are none for a fixed value.
  std::span<const u32> writers(u32 reader, u32 slot) const;
  /// Whether what `reader` finds in `slot` may have been computed from something that was loaded.
  bool holds_data(u32 reader, u32 slot) const;
  bool gives_data(u32 step) const { return gives_data_[step]; }
  /// Whether a thread that comes to the Step `later` has always just run `step`, with no jump between them.
  bool always_precedes(u32 step, u32 later) const {
    return step < later && step >= first_of_run_[later] && program_.steps[step].guard == kTrue.slot;
  }

 private:
  void find_data();

  const Program& program_;
  std::unordered_map<u32, std::vector<u32>> writers_;  ///< by slot, in the order of the code
  std::vector<u32>
      first_of_run_;  ///< for each Step, the first of those that always run before it, with no jump into them
  std::vector<bool> gives_data_;
};

}  // namespace gridmark::sim
