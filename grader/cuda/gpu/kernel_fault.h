#pragma once

#include <optional>

#include "cuda/gpu/driver.h"
#include "evidence/finding.h"

namespace gridmark::gpu {

/// The finding for an error that only a kernel's own code causes. Nothing for any other, such as the card's.
std::optional<Finding> kernel_fault(CUresult result);

bool is_kernel_fault(const Finding& finding);

}  // namespace gridmark::gpu
