#pragma once

#include <vector>

#include "evidence/counters.h"
#include "sim/observer.h"

namespace gridmark::sim {

/// Counts what a profiler would, by line of the student's file.
class LineCounter : public Observer {
 public:
  void on_launch(const Launch& launch) override;
  void on_barrier(const Barrier& barrier) override { ++at(barrier.line).barriers; }
  void on_access(const Access& access) override;
  void on_shuffle(Mask lanes, int line) override { at(line).shuffles += std::popcount(lanes); }
  void on_divergence(int line) override { ++at(line).divergent_branches; }

  const LineCounters& lines() const { return lines_; }

 private:
  Counters& at(int line);

  LineCounters lines_;
  int last_line_ = -1;
  Counters* last_ = nullptr;
};

}  // namespace gridmark::sim
