#pragma once

#include "cuda/ptx/module.h"
#include "cuda/sim/program.h"

namespace gridmark::sim {

/// Fills in what the instruction's opcode and modifiers say of its Step's work.
void note_work(const ptx::Instruction& instruction, Step& step);

}  // namespace gridmark::sim
