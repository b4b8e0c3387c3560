#pragma once

#include <span>

#include "cuda/gpu/memory_pool.h"
#include "judge/timing/harness_kernels.h"
#include "lab/comparison.h"
#include "support/files.h"

namespace gridmark::gpu {

/// Launches gridmark's own kernels, which fill, compare and time arrays on the card. Most run on the default stream.
class Harness {
 public:
  /// With no `kernels`, it loads those in gridmark's own program.
  Harness(const Context& context, MemoryPool& pool, const fs::path& kernels = {});

  void fill(Address array, const CardValues& values) const;
  /// Leaves the result's `starting` unset.
  Difference compare(Address actual, const CardValues& expected, const Bounds& bounds) const;
  /// Up to `count` indices, spread over the array, of elements that look unwritten: poison, NaN or, if it arrived
  /// `filled`, their starting value.
  std::vector<std::uint64_t> suspects(Address array, const CardValues& starting, bool filled, unsigned count) const;
  void read(std::span<std::byte> into, Address from) const;

  /// Fills the L2 cache with clean lines that no kernel will read.
  void flush_l2() const;
  /// Blocks the stream until `open_gate`. The gate also opens by itself after some milliseconds, so that a call which
  /// waits for the stream cannot deadlock.
  void close_gate();
  void open_gate();
  /// Whether another process is running kernels on the card. One thread at a time may call this. While a kernel of ours
  /// runs, the call waits until a multiprocessor has room for the probe.
  bool card_is_shared() const;
  /// Launches floating-point work, and returns how many operations it is.
  double multiply_add(ElementType type, int turns) const;

 private:
  CUfunction find(const std::string& name) const;
  template <class... Arguments>
  void launch_wide(CUfunction kernel, Arguments... arguments) const;
  template <class... Arguments>
  void launch_one(CUfunction kernel, CUstream stream, Arguments... arguments) const;

  const Context& context_;
  const Driver& driver_;
  MemoryPool& pool_;
  Owned<CUmodule> module_;
  CUfunction fill_, compare_, read_all_, watch_clock_, gate_;
  Owned<CUstream> urgent_;
  Owned<void*> pinned_;
  Mailbox* mailbox_;
  std::uint64_t gates_ = 0;
  Block tally_, flush_buffer_;
};

}  // namespace gridmark::gpu
