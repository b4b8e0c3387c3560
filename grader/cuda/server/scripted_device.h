#pragma once

#include <functional>

#include "cuda/server/recording.h"

namespace gridmark {

/// A device that does no work, for running host code again. It answers each download as the same one was answered in a
/// recorded run, and ends the run with Stopped once the program departs from that run's commands.
class ScriptedDevice : public Device {
 public:
  /// May change the answer to the download at this step of the script.
  using Alteration = std::function<void(std::size_t step, std::span<std::byte> answer)>;

  /// `real` ran the script. It is only asked about the card, the kernels and the variables.
  ScriptedDevice(Device& real, const Recording& script, Alteration alter)
      : real_(real), script_(script), alter_(std::move(alter)) {}

  const DeviceInfo& info() const override { return real_.info(); }
  KernelInfo kernel(std::size_t index) override { return real_.kernel(index); }
  Address variable(const std::string& symbol) override { return real_.variable(symbol); }
  Address allocate(std::uint64_t bytes, ArrayLabel label) override;
  Handle create(const call::AllocateArray& array) override { return allocate(array_bytes(array), {}); }
  Handle create(const call::CreateTexture& /*texture*/) override { return next_handle_++; }
  Handle create(const call::CreateSurface& /*surface*/) override { return next_handle_++; }
  Handle create(const call::CreateStream& /*stream*/) override { return next_handle_++; }
  Handle create(const call::CreateEvent& /*event*/) override { return next_handle_++; }
  void free(Address /*allocation*/) override {}
  void free_array(Handle /*array*/) override {}
  void destroy(const call::Destroy& /*object*/) override {}
  CudaError submit(const Command& command, std::span<std::byte> data) override;
  void rewind() override {}

 private:
  /// Far from the addresses of a simulated or a real card, and from those that Linux gives a process.
  static constexpr Address kFirstAddress = Address{0x7b} << 40;

  Device& real_;
  const Recording& script_;
  Alteration alter_;
  std::size_t next_step_ = 0;
  Address next_address_ = kFirstAddress;
  Handle next_handle_ = 0x100;
};

}  // namespace gridmark
