#pragma once

#include <vector>

#include "cuda/sim/checks/access_costs.h"
#include "evidence/counters.h"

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
  Counters& at(int line) {
    return static_cast<std::size_t>(line) < by_line_.size() && by_line_[line] != nullptr ? *by_line_[line] : add(line);
  }
  Counters& add(int line);
  void count_global(const Access& access, Traffic& traffic);
  void count_shared(const Access& access, SharedTraffic& traffic);

  LineCounters lines_;
  std::vector<Counters*> by_line_;
  AccessCosts costs_;
};

}  // namespace gridmark::sim
