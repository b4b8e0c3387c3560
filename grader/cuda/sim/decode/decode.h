#pragma once

#include "cuda/sim/image.h"

namespace gridmark::sim {

/// The opcode of an instruction that was fused into the next one. It keeps its place, so that labels keep theirs.
constexpr std::string_view kFusedAway = "fused";

/// Joins neighbouring instructions that -G code spells out one by one, such as the three that index an array, where
/// only the second reads what the first writes. No access to memory is added, moved or lost.
void fuse_instructions(ptx::Function& function);

/// Decodes a kernel and all that it calls into one flat Program. What the simulator lacks becomes an instruction that
/// stops the run as `unsupported`, so it matters only if a thread gets there.
Program decode_kernel(const Image& image, const ptx::Function& kernel);

}  // namespace gridmark::sim
