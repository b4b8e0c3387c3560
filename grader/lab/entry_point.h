#pragma once

#include "cuda/compile/diagnostics.h"
#include "lab/lab.h"

namespace gridmark {

EntryPoint entry_point(const Lab& lab);

}  // namespace gridmark
