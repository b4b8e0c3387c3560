#pragma once

#include <cstdint>
#include <string>

#include "support/files.h"

namespace gridmark::gpu {

/// The driver writes what kernels print to this process's stdout and stderr. While a DeviceOutput exists, both go to a
/// buffer instead, and what does not fit is dropped.
class DeviceOutput {
 public:
  /// The buffer holds 64 KB, or `bytes` if that is more.
  explicit DeviceOutput(std::uint64_t bytes = 0);
  DeviceOutput(const DeviceOutput&) = delete;
  DeviceOutput& operator=(const DeviceOutput&) = delete;
  ~DeviceOutput();

  std::string text() const;

 private:
  Descriptor buffer_, own_stdout_, own_stderr_;
};

}  // namespace gridmark::gpu
