// Multiply-adds and the operands from constant memory make no access that an observer sees. So what one thread does at
// each Step is worked out from the code, and one probe in each straight run of code counts the threads.
#pragma once

#include "cuda/sim/dataflow.h"
#include "cuda/sim/probes.h"

namespace gridmark::sim {

class WorkProbes {
 public:
  WorkProbes(const Program& program, const Dataflow& dataflow);

  /// Adds a probe that calls Observer::on_counted_step, if the Step needs one.
  void add(u32 step, ProbedProgram& probed) const;
  const std::vector<CountedStep>& steps() const { return steps_; }

 private:
  const Program& program_;
  std::vector<CountedStep> steps_;  ///< in the order of the code
};

}  // namespace gridmark::sim
