#pragma once

#include <optional>

#include "cuda/protocol/calls.h"

namespace gridmark {

/// The card that a rubric's architecture stands for, as 80 does for sm_80. Nothing if no rubric may name it.
std::optional<DeviceInfo> simulated_card(int architecture);

}  // namespace gridmark
