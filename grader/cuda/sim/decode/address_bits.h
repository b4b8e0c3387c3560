#pragma once

#include "cuda/sim/decode/register_use.h"

namespace gridmark::sim {

using FunctionList = std::vector<const ptx::Function*>;

/// Whether these functions may take an address in `array` apart, as code does that tests or rounds its alignment. Once
/// such an address is stored or passed to a function, any integer that is loaded may be it.
bool looks_at_address_bits(const FunctionList& functions, const ptx::Variable& array);

}  // namespace gridmark::sim
