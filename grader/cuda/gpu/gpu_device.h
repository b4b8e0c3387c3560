#pragma once

#include <memory>

#include "cuda/gpu/program.h"
#include "cuda/gpu/streams.h"
#include "cuda/gpu/textures.h"
#include "cuda/server/recording.h"
#include "judge/gpu_case/host_traffic.h"
#include "judge/timing/bench_context.h"

namespace gridmark::gpu {

/// A real card, as one run of one program sees it. The time that its calls take is charged to the watchdog.
///
/// A kernel's fault comes back from whichever call is next, and is thrown as Stopped. Any other error is the card's or
/// ours, since the Session has refused what a program can get wrong, and is thrown as DriverError.
class GpuDevice : public Device {
 public:
  GpuDevice(BenchContext& bench, std::shared_ptr<Program> program);
  ~GpuDevice() override;

  const Program& program() const { return *program_; }
  /// Shows `traffic` every copy to or from the host, until it is replaced by null.
  void observe(HostTraffic* traffic) { traffic_ = traffic; }
  /// Replays from a cold cache, and returns the milliseconds until the last stream is done.
  double time(const Recording& recording, const ReplayOptions& options);
  /// Waits for whatever a program that ended badly left running.
  void settle();

  const DeviceInfo& info() const override { return bench_.context.info(); }
  KernelInfo kernel(std::size_t index) override { return program_->kernel(index); }
  Address variable(const std::string& symbol) override;
  Address allocate(std::uint64_t bytes, ArrayLabel label) override;
  Handle create(const call::AllocateArray& array) override;
  Handle create(const call::CreateTexture& texture) override;
  Handle create(const call::CreateSurface& surface) override;
  Handle create(const call::CreateStream& stream) override;
  Handle create(const call::CreateEvent& event) override;
  void free(Address allocation) override { freed_.emplace(blocks_.at(allocation).bytes(), allocation); }
  void free_array(Handle array) override { textures_.free(array); }
  void destroy(const call::Destroy& /*object*/) override {}  // a replay needs it again
  CudaError submit(const Command& command, std::span<std::byte> data) override;
  void rewind() override;

 private:
  template <class Work>
  auto guarded(Work&& work);
  void count_towards_lap();
  void copy(const call::Copy& copy, std::span<std::byte> host);
  void fill(const call::Fill& fill);
  CudaError launch(const call::Launch& launch, std::span<std::byte> parameters);

  BenchContext& bench_;
  const Driver& driver_;
  std::shared_ptr<Program> program_;
  std::map<Address, Block> blocks_;
  std::multimap<std::uint64_t, Address> freed_;  ///< by size
  Textures textures_;
  Streams streams_;
  HostTraffic* traffic_ = nullptr;
  std::optional<int> lap_commands_;  ///< while a replay is timed
  bool grew_stack_ = false;
};

}  // namespace gridmark::gpu
