#pragma once

#include <cstdint>

#include "support/files.h"

namespace gridmark::gpu {

/// The step at which the search for a card failed.
enum class Absence : std::uint8_t { no_library, stub_library, no_device };

/// Throws NoGpu if this machine or job has no GPU, and another SetupError if it has one that is wrongly set up. Either
/// names the cause. The device files and the kernel's lists are looked for under `root`.
[[noreturn]] void explain_absence(Absence absence, const fs::path& root = "/");

}  // namespace gridmark::gpu
