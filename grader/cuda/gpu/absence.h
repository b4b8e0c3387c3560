#pragma once

#include <cstdint>

#include "support/files.h"

namespace gridmark::gpu {

/// How far the search for a card came.
enum class Absence : std::uint8_t { no_library, stub_library, no_device };

/// Throws NoGpu if this machine or job offers no GPU, and another SetupError if it has one that its set-up keeps from
/// working. Either names the cause. The device files and the kernel's lists are looked for under `root`.
[[noreturn]] void explain_absence(Absence absence, const fs::path& root = "/");

}  // namespace gridmark::gpu
