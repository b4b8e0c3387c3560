// Finds a block's critical path: how long it would take if it had a multiprocessor to itself, and no unit were busy.
//
// An instruction starts once its operands are ready. ptxas moves loads ahead of other instructions, so the order of the
// code counts only at barriers, loops, long branches and stores.
#pragma once

#include <vector>

#include "cuda/sim/program.h"
#include "evidence/workload_profile.h"

namespace gridmark::sim {

/// A Step, as the profiler needs it.
struct TimedStep {
  InstructionCost cost;
  u32 line = 0;                    ///< its place in TimedProgram::lines
  u32 cycles = 0;                  ///< until its result can be used, if it finds its data in L1
  std::vector<u32> reads, writes;  ///< registers, numbered from 0
  bool keeps_order = false;        ///< it is a branch that no later instruction can be moved above
  bool follows_stores = false, stores = false, is_shared = false;
  bool is_indirect = false;  ///< its address comes from loaded data
  bool misses = false;       ///< the last warp to run it had to wait for L2
  u32 extra_passes = 0;      ///< through L1, of that warp
};

struct TimedProgram {
  explicit TimedProgram(const Program& program);

  std::vector<TimedStep> steps;
  std::vector<u32> ending_at;  ///< for each instruction, the Step that it is the last of, or 0
  std::vector<int> lines;      ///< sorted
  u32 registers = 0;

  u32 place_of(int line) const;
};

class BlockTimeline {
 public:
  void begin_block(std::size_t warps, u32 registers);
  void run(u32 warp, const TimedStep& step);
  void pass_barrier();
  CriticalPath path() const;

 private:
  /// The cycles so far, above kMissBits bits that count the misses among them. So times can be added and compared.
  using Time = u64;
  static constexpr unsigned kMissBits = 26;

  struct WarpClock {
    Time earliest = 0;                 ///< no instruction starts before this
    Time latest = 0;                   ///< the latest start so far
    std::array<Time, 2> last_store{};  ///< to global and to shared memory
    float issued = 0;                  ///< instructions since `earliest`
    Time end() const;
  };
  Time end() const;

  std::vector<WarpClock> warps_;
  std::vector<Time> ready_;  ///< by warp, then by register; earlier blocks' times all lie before `start_`
  u32 registers_ = 0;
  Time start_ = 0;
};

}  // namespace gridmark::sim
