// Timing replays a program's recorded calls on the card, in rounds that alternate with the reference's (PairedTiming),
// until the medians are stable (StoppingRule). docs/timing.md has the method.
#pragma once

#include "cuda/gpu/watchdog.h"
#include "evidence/evidence.h"
#include "judge/timing/contention_probe.h"
#include "judge/timing/stopwatch.h"

namespace gridmark::gpu {

/// The run to report if kernels pass the time limit: one for a card that we have alone, and one for a shared card.
struct Overdue {
  CaseRun alone, shared;
};

/// The card, and the instruments that every case on it uses.
struct BenchContext {
  BenchContext(const Driver& driver, CUdevice device, const fs::path& harness_kernels,
               std::function<void(const CaseRun&)> on_overdue)
      : driver(driver),
        context(driver, device),
        harness(context, pool, harness_kernels),
        on_overdue(std::move(on_overdue)) {}

  /// Starts the time limit afresh.
  void arm(int seconds, const Overdue& overdue) {
    watchdog.arm(std::chrono::seconds(seconds),
                 [this, overdue] { on_overdue(contention.present_beside_kernel() ? overdue.shared : overdue.alone); });
  }

  const Driver& driver;
  Context context;
  MemoryPool pool{context};
  Harness harness;
  Stopwatch stopwatch{driver, harness};
  ContentionProbe contention{harness};
  std::function<void(const CaseRun&)> on_overdue;
  Watchdog watchdog;
};

/// Times a large copy and pure arithmetic, to find the card's highest rates.
Peaks measure_peaks(BenchContext& bench);

}  // namespace gridmark::gpu
