// Code may form the address of the element past a row's end, so long as it does not access that. So an address that is
// passed to a function, or returned from one, counts as an access only if one follows before any branch.
#pragma once

#include "cuda/ptx/module.h"

namespace gridmark::sim {

/// Whether the address that the `st.param` at this index passes to a callee, or returns to every caller, is accessed.
bool is_surely_accessed(const ptx::Function& function, std::size_t store, const ptx::Module& module);

}  // namespace gridmark::sim
