// Tracks, lane by lane, the few registers that may be read before they are written. Copies pass the state on, since
// compilers copy such registers freely; any other use is a read of a variable that holds no value.
#pragma once

#include "cuda/sim/decode/decoder.h"

namespace gridmark::sim {

/// At a function's entry.
void poison_unwritten_registers(Decoder& decoder);

/// Before `instruction`.
void track_unwritten_registers(Decoder& decoder, const ptx::Instruction& instruction);

}  // namespace gridmark::sim
