#pragma once

#include <vector>

#include "cuda/sim/observer.h"
#include "evidence/counters.h"

namespace gridmark::sim {

/// The cost of one access. The first two fields are for global memory, and the others for shared memory.
struct AccessCost {
  u8 sectors = 0, distinct_addresses = 0;
  u8 wavefronts = 0, conflicts = 0;
};

/// Computes costs and caches them by the shape of the access, since a kernel repeats a few shapes many times.
class AccessCosts {
 public:
  AccessCost of(const Access& access);

 private:
  struct Shape {
    Lanes<u32> offsets{};
    Mask lanes = 0;
    u32 manner = 0;  ///< width, space and direction

    bool operator==(const Shape&) const = default;
  };
  static constexpr unsigned kIndexBits = 8;

  std::vector<std::pair<Shape, AccessCost>> known_;
};

/// Counts what a profiler would, by line of the user's file.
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
