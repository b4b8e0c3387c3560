#pragma once

#include "judge/diagnose/attribution.h"
#include "judge/hints/edit.h"
#include "lab/function.h"

namespace gridmark::hints {

/// The edits that may mend these errors, each once, the likeliest first. `program` is that of `source`.
std::vector<Edit> candidate_edits(const Source& source, const causes::Program& program, const Function& function,
                                  const std::vector<SeenFinding>& errors);

}  // namespace gridmark::hints
