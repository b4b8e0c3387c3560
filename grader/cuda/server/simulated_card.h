// What the simulator reports in place of a real card: the card's properties, and the resources that each kernel uses.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "cuda/protocol/calls.h"

namespace gridmark {

/// The simulated card of an architecture, such as 80 for sm_80. Nothing if gridmark does not simulate that
/// architecture.
std::optional<DeviceInfo> simulated_card(int architecture);

struct KernelResources {
  std::uint32_t registers = 0;
  std::uint32_t shared_bytes = 0;
  std::uint32_t local_bytes = 0;
};

/// By kernel symbol.
using ResourceTable = std::map<std::string, KernelResources>;

/// Reads what `ptxas -v` printed.
ResourceTable read_resource_report(std::string_view report);

/// `launch_bound` is 0 if the kernel has none.
KernelInfo kernel_info(const KernelResources& resources, std::uint64_t launch_bound);

}  // namespace gridmark
