// A simulated device for problems that are far too large to simulate whole. The host program runs as it is, but memory
// is made only where it is touched, and only a sample of each launch's blocks runs.
//
// A GPU may run blocks in any order, so the sampled blocks are the start of a run that could really happen, and what
// goes wrong in them is certain. What the other blocks would have written is unknown from then on.
#pragma once

#include "cuda/sim/sampling/kernel_effects.h"
#include "cuda/sim/sampling/launch_sampler.h"
#include "cuda/sim/sim_device.h"

namespace gridmark::sim {

class SampledDevice : public SimDevice {
 public:
  SampledDevice(Image& image, const ResourceTable& resources, SimOptions options, SampleOptions sampling,
                PrintedOutput& output);

  const SampleRecord& record() const { return sampler_.record(); }
  /// Whether anything has read, written or replaced an unknown value.
  bool has_used_unknown() const { return pager_.used_unknown; }
  /// `allocation` is an address that `allocate` returned.
  PagedRegion& memory(Address allocation) const { return *pager_.find(allocation); }
  /// Gives a whole allocation these contents, unseen by the observers.
  void load(Address allocation, SharedContents contents);

  Address allocate(u64 bytes, ArrayLabel label) override;
  /// The zeros count as written here, so no byte of a mirror is ever unwritten.
  void zero_mirror(const call::Fill& zeros) override { load(zeros.address, filled_contents({})); }
  void write_mirror(Address to, std::span<std::byte> data, std::span<const ByteRun> /*runs*/) override {
    copy_for_host(upload_of({to, data.size()}), data);
  }
  void count_as_written(MemoryRange /*range*/) override {}
  void count_as_unwritten(Address /*allocation*/) override {}
  CudaError submit_noting_uses(const Command& launch, std::span<std::byte> parameters, LaunchUses& uses) override;
  void rewind() override;

 private:
  struct Kernel {
    KernelEffects effects;
    std::optional<Program> following_unknown;
  };

  void copy(const call::Copy& copy, std::span<std::byte> host) override;
  void fill(const call::Fill& fill) override;
  void launch(const call::Launch& launch, std::span<const std::byte> parameters) override;

  StridedBytes box_of(const call::CopyEnd& end, const Extent& bytes) const;
  /// Shows the observers the first and last bytes of a transfer. `copy` is null for a read.
  void show(PagedRegion& paged, const StridedBytes& box, const BoxCopy* copy);
  void write(PagedRegion& target, const BoxCopy& copy);
  void download(const Contents& source, const StridedBytes& box, std::span<std::byte> host);
  void forget_skipped_blocks(const KernelEffects& effects, std::span<const std::byte> parameters, LaunchCover cover);

  const bool only_counts_;
  Pager pager_;
  LaunchSampler sampler_;
  std::map<std::size_t, Kernel> kernels_;
  u64 host_bytes_ = 0;
  LaunchCover last_cover_ = LaunchCover::all_blocks;
  bool has_unknown_ = false;  ///< some value may be unknown
};

}  // namespace gridmark::sim
