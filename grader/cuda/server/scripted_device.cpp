#include "cuda/server/scripted_device.h"

#include <algorithm>

#include "evidence/finding_log.h"

namespace gridmark {

Address ScriptedDevice::allocate(std::uint64_t bytes, ArrayLabel /*label*/) {
  // Each allocation has whole slots, so that a small change of one's size seldom moves those after it.
  constexpr std::uint64_t kSlotBytes = 1 << 22;
  const Address address = next_address_;
  next_address_ += (bytes / kSlotBytes + 2) * kSlotBytes;
  return address;
}

CudaError ScriptedDevice::submit(const Command& command, std::span<std::byte> data) {
  // The script has waits and fills that the Session records without submitting them, so only these two are followed.
  const auto is_followed = [](const Command& any) { return is_any_of<call::Copy, call::Launch>(any); };
  if (!is_followed(command)) return CudaError::success;
  const std::deque<Recording::Step>& steps = script_.steps();
  while (next_step_ < steps.size() && !is_followed(steps[next_step_].command)) ++next_step_;
  const std::size_t step = next_step_++;
  if (step >= steps.size() || steps[step].command.index() != command.index() ||
      is_download(steps[step].command) != is_download(command) ||
      (is_download(command) && steps[step].data.size() != data.size())) {
    throw Stopped(FindingKind::crash, 0, {"the host code departs from its script", ""});
  }
  if (is_download(command)) {
    std::ranges::copy(steps[step].data, data.begin());
    if (alter_) alter_(step, data);
  }
  return CudaError::success;
}

}  // namespace gridmark
