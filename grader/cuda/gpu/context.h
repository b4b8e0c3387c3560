#pragma once

#include "cuda/gpu/driver.h"
#include "cuda/protocol/calls.h"
#include "evidence/card.h"

namespace gridmark::gpu {

/// This process's CUDA context on one card. It starts current in the thread that made it.
class Context {
 public:
  /// Throws SetupError if the card is too old.
  Context(const Driver& driver, CUdevice device);

  const Driver& driver;

  const DeviceInfo& info() const { return info_; }
  const Card& card() const { return card_; }
  void make_current() const { driver.set_context(context_); }
  std::uint64_t free_bytes() const;
  /// How many threads the card runs at once.
  std::uint64_t resident_threads() const {
    return static_cast<std::uint64_t>(info_.multiprocessors) * info_.threads_per_multiprocessor;
  }

 private:
  Owned<CUdevice> retain(CUdevice device);

  DeviceInfo info_;
  Card card_;
  CUcontext context_ = nullptr;
  Owned<CUdevice> retained_;
};

}  // namespace gridmark::gpu
