#pragma once

#include <vector>

#include "cuda/gpu/gpu_device.h"
#include "judge/timing/harness.h"

namespace gridmark::gpu {

/// Times work on the default stream by the card's own clock, from a cold L2 cache.
///
/// The work is queued behind a gate, a kernel that waits for the host's signal, and is then let through. So the card
/// never waits for the host while the clock runs, and the machine's load does not show. Each lap has its own gate.
class Stopwatch : public Timer {
 public:
  Stopwatch(const Driver& driver, Harness& harness) : driver_(driver), harness_(harness) {}

  void start() override;
  void lap() override;
  double stop() override;

 private:
  struct Lap {
    Owned<CUevent> start, end;
  };

  void begin_lap();
  void end_lap();

  const Driver& driver_;
  Harness& harness_;
  std::vector<Lap> laps_;
  std::size_t ended_ = 0;
};

}  // namespace gridmark::gpu
