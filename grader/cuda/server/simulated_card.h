#pragma once

#include <optional>

#include "cuda/protocol/calls.h"

namespace gridmark {

/// The simulated card of an architecture, such as 80 for sm_80. Nothing if gridmark does not simulate that
/// architecture.
std::optional<DeviceInfo> simulated_card(int architecture);

}  // namespace gridmark
