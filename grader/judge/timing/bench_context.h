#pragma once

#include "cuda/gpu/watchdog.h"
#include "judge/timing/contention_probe.h"
#include "judge/timing/stopwatch.h"

namespace gridmark::gpu {

/// The card and the instruments that every case uses.
struct BenchContext {
  BenchContext(const Driver& driver, CUdevice device, const fs::path& harness_kernels,
               std::function<void(const CaseRun&)> on_overdue)
      : driver(driver),
        context(driver, device),
        harness(context, pool, harness_kernels),
        watchdog([this] { return contention.present_beside_kernel(); }, std::move(on_overdue)) {}

  const Driver& driver;
  Context context;
  MemoryPool pool{context};
  Harness harness;
  Stopwatch stopwatch{driver, harness};
  ContentionProbe contention{harness};
  Watchdog watchdog;
};

}  // namespace gridmark::gpu
