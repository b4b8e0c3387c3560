#include "cuda/gpu/staging.h"

#include <algorithm>

namespace gridmark::gpu {
namespace {

constexpr std::size_t kSmallDownloadBytes = 64 << 10;

bool needs_pinned(const Recording::Step& step) {
  const auto* copy = std::get_if<call::Copy>(&step.command);
  return copy != nullptr && (copy->pinned != 0 || (is_download(*copy) && step.data.size() <= kSmallDownloadBytes));
}

std::size_t aligned_bytes(std::size_t bytes) {
  return (bytes + kAllocationAlignment - 1) / kAllocationAlignment * kAllocationAlignment;
}

}  // namespace

// Nothing reads what is downloaded, so the downloads of each kind share their memory.
Staging::Staging(const Driver& driver, const Recording& recording) {
  std::size_t pageable_down = 0, pinned_down = 0, pinned_up = 0;
  for (const Recording::Step& step : recording.steps()) {
    std::size_t& down = needs_pinned(step) ? pinned_down : pageable_down;
    if (is_download(step.command)) down = std::max(down, aligned_bytes(step.data.size()));
    if (is_upload(step.command) && needs_pinned(step)) pinned_up += aligned_bytes(step.data.size());
  }
  pageable_.resize(pageable_down);
  void* memory = nullptr;
  if (pinned_down + pinned_up > 0) {
    driver.allocate_pinned(&memory, pinned_down + pinned_up, 0);
    pinned_.emplace(memory, driver.free_pinned);
  }
  auto* const pinned = static_cast<std::byte*>(memory);
  std::size_t used = pinned_down;
  for (const Recording::Step& step : recording.steps()) {
    // Parameters and uploads are only read.
    auto* place = const_cast<std::byte*>(step.data.data());
    if (is_download(step.command)) {
      place = needs_pinned(step) ? pinned : pageable_.data();
    } else if (needs_pinned(step)) {
      place = pinned + used;
      std::ranges::copy(step.data, place);
      used += aligned_bytes(step.data.size());
    }
    data_.emplace_back(place, step.data.size());
  }
}

}  // namespace gridmark::gpu
