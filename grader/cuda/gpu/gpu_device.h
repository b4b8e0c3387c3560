#pragma once

#include <memory>

#include "cuda/gpu/program.h"
#include "cuda/gpu/staging.h"
#include "cuda/gpu/streams.h"
#include "cuda/gpu/textures.h"
#include "cuda/gpu/watchdog.h"
#include "cuda/server/recording.h"

namespace gridmark::gpu {

/// Measures the work that is submitted between `start` and `stop`. The card's queue is short, so `lap` is called after
/// every kCommandsPerLap commands.
class Timer {
 public:
  static constexpr int kCommandsPerLap = 256;

  virtual ~Timer() = default;
  virtual void start() = 0;
  virtual void lap() = 0;
  /// Waits for the work, and returns its milliseconds.
  virtual double stop() = 0;
};

/// A real card, as one run of one program sees it. The time that its calls take is charged to the watchdog.
///
/// A kernel's fault comes back from whichever call is next, and is thrown as Stopped. Any other error is the card's or
/// ours, since the Session has refused what a program can get wrong, and is thrown as DriverError.
class GpuDevice : public Device {
 public:
  GpuDevice(const Context& context, MemoryPool& pool, Watchdog& watchdog, std::shared_ptr<Program> program);
  ~GpuDevice() override;

  const Program& program() const { return *program_; }
  /// Replays the recording, which must be the same at every call, and returns the milliseconds until the last stream is
  /// done. The copies of the entry function's caller do not count.
  double time(const Recording& recording, Timer& timer);
  /// Waits for whatever a program that ended badly left running.
  void settle();

  const DeviceInfo& info() const override { return context_.info(); }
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

  const Context& context_;
  MemoryPool& pool_;
  Watchdog& watchdog_;
  const Driver& driver_;
  std::shared_ptr<Program> program_;
  std::map<Address, Block> blocks_;
  std::multimap<std::uint64_t, Address> freed_;  ///< by size
  Textures textures_;
  Streams streams_;
  std::optional<Staging> staging_;
  Timer* timer_ = nullptr;  ///< set while a replay is timed
  int lap_commands_ = 0;
  bool grew_stack_ = false;
};

}  // namespace gridmark::gpu
