// Decoding turns PTX into a Program. The inliner lays out each function's basic blocks (ControlFlow), gives its
// registers slots (Frame), and expands its calls. It passes every instruction but branches and calls, in a Decoder, to
// the function that isa/ has for the opcode.
#pragma once

#include "cuda/sim/image.h"

namespace gridmark::sim {

/// The opcode of an instruction that was fused into the next one. It keeps its place, so that labels keep theirs.
constexpr std::string_view kFusedAway = "fused";

/// Joins neighbouring instructions that -G code spells out one by one, such as the three that index an array. A pair is
/// joined only if nothing else uses the first one's result. No memory access is added, moved or lost.
/// A register for which `is_kept` holds is still written.
void fuse_instructions(ptx::Function& function, const std::function<bool(u32)>& is_kept);

/// Decodes a kernel and all that it calls into one flat Program. An instruction that the simulator lacks becomes one
/// that stops the run as `unsupported`, so it matters only if a thread reaches it.
Program decode_kernel(const Image& image, const ptx::Function& kernel);

}  // namespace gridmark::sim
