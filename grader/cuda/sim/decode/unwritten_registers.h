// Tracks, lane by lane, the few registers that may be read before they are written. Copies pass the state on, since
// compilers copy such registers freely; any other use is a read of a variable that holds no value.
#pragma once

#include "cuda/sim/decode/decoder.h"

namespace gridmark::sim {

/// Emits code for a function's entry that marks those registers as unwritten, and fills them with poison.
void poison_unwritten_registers(Decoder& decoder);

/// Emits the code that goes before `instruction`, to check the registers that it reads and mark those that it writes.
void track_unwritten_registers(Decoder& decoder, const ptx::Instruction& instruction);

}  // namespace gridmark::sim
