#pragma once

#include <vector>

#include "judge/timing/harness.h"

namespace gridmark::gpu {

/// Times work on the default stream by the card's own clock, from a cold L2 cache.
///
/// The work is queued behind a closed gate and then let through, so the card never waits for the host while the clock
/// runs, and the machine's load does not show. More work than the card's queue holds is timed in laps, a gate to each.
class Stopwatch {
 public:
  static constexpr int kCommandsPerLap = 256;

  Stopwatch(const Driver& driver, Harness& harness) : driver_(driver), harness_(harness) {}

  template <class Submit>
  double milliseconds_of(Submit&& submit) {
    start();
    submit();
    return stop();
  }
  /// For `submit` to call.
  void lap();

 private:
  struct Lap {
    Owned<CUevent> start, end;
  };

  void start();
  double stop();
  void begin_lap();
  void end_lap();

  const Driver& driver_;
  Harness& harness_;
  std::vector<Lap> laps_;
  std::size_t ended_ = 0;
};

}  // namespace gridmark::gpu
