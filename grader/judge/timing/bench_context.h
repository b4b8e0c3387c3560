#pragma once

#include "cuda/gpu/watchdog.h"
#include "judge/timing/contention_probe.h"
#include "judge/timing/stopwatch.h"

namespace gridmark::gpu {

/// The card and the instruments that every case uses.
struct Rig {
  Rig(const Driver& driver, CUdevice device, const fs::path& harness_kernels,
      std::function<void(const CaseRun&)> last_words)
      : driver(driver),
        context(driver, device),
        harness(context, pool, harness_kernels),
        watchdog([this] { return neighbours.present_beside_kernel(); }, std::move(last_words)) {}

  const Driver& driver;
  Context context;
  MemoryPool pool{context};
  Harness harness;
  Stopwatch stopwatch{driver, harness};
  Neighbours neighbours{harness};
  Watchdog watchdog;
};

}  // namespace gridmark::gpu
