#pragma once

#include "cuda/ptx/module.h"

namespace gridmark::sim {

/// The opcode of an instruction that was fused into the next one. It keeps its place, so that labels keep theirs.
constexpr std::string_view kFusedAway = "fused";

/// Joins neighbouring instructions that -G code spells out one by one, such as the three that index an array, where
/// only the second reads what the first writes. No access to memory is added, moved or lost.
void fuse_instructions(ptx::Function& function);

}  // namespace gridmark::sim
