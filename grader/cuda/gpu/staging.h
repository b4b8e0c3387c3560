#pragma once

#include <optional>

#include "cuda/gpu/driver.h"
#include "cuda/server/recording.h"

namespace gridmark::gpu {

/// The host's side of each step of a recording that is to be timed. A copy has pinned memory if the program's had. So
/// has a small download, which would otherwise make the card wait for the host while the clock runs.
class Staging {
 public:
  /// The recording must outlive this.
  Staging(const Driver& driver, const Recording& recording);

  std::span<std::byte> data_of(std::size_t step) const { return data_[step]; }

 private:
  std::optional<Owned<void*>> pinned_;
  std::vector<std::byte> pageable_;
  std::vector<std::span<std::byte>> data_;
};

}  // namespace gridmark::gpu
