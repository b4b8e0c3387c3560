#pragma once

#include <span>

#include "cuda/compile/source.h"
#include "evidence/warp_access.h"
#include "report/template.h"

namespace gridmark {

/// What templates/accesses.html takes as `accesses`. Each picture joins a warp's lanes to the sectors or the banks that
/// they touch, and says what that costs. It links to its line in templates/files.html.
View accesses_view(std::span<const WarpAccess> accesses, const Source& source);

}  // namespace gridmark
