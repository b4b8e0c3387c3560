// A probe is an instruction that is added to a copy of a Program, to watch it. Runs that need no probes pay nothing.
#pragma once

#include "cuda/sim/program.h"

namespace gridmark::sim {

/// Builds a copy of a Program with probes among its instructions. Probes do not count as executed instructions.
class ProbedProgram {
 public:
  /// The copy refers to the actions of `program`.
  explicit ProbedProgram(const Program& program) : copy_(program) {}

  /// A new predicate in each warp's register file. It starts out false.
  u32 new_flag();
  /// A probe that runs for the lanes that come to the instruction, whatever its guard says.
  Instruction probe_at(u32 pc, Action action);
  Instruction probe(u32 step, Action action) { return probe_at(copy_.steps[step].begin, std::move(action)); }
  /// A probe that runs only for the lanes in which the Step's guard holds.
  Instruction guarded_probe(u32 step, Action action);
  /// Probes must be added in the order of the code.
  void add_at(u32 pc, const Instruction& probe) { before_.push_back({pc, probe}); }
  void add_before(u32 step, const Instruction& probe) { add_at(copy_.steps[step].begin, probe); }
  void add_after(u32 step, const Instruction& probe) { after_.push_back({copy_.steps[step].end, probe}); }

  Program finish();

 private:
  struct Placed {
    u32 pc;
    Instruction probe;
  };

  Program copy_;
  std::vector<Placed> before_, after_;
};

bool is_probe(const Instruction& instruction);
/// Turns an instruction that runs an Action into a probe.
void make_probe(Instruction& instruction);

/// A copy that calls Observer::on_condition for each guard and selector that depends on loaded values, and that
/// has a ResultWatch and WorkProbes.
Program probe_conditions(const Program& program);

}  // namespace gridmark::sim
