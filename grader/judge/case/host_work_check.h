// Right numbers are not enough: the kernels must have computed them. Work on the host is forbidden only where an
// experiment proves it. docs/findings.md has the rules.
#pragma once

#include "judge/case/case_runner.h"

namespace gridmark {

/// If the run was right, records in `runner.facts` whether the host computed the result or only moved values about. It
/// overwrites the arrays. In a large case, a kernel that faults in a replay throws Stopped.
void check_host_work(CaseRunner& runner, CaseArrays& arrays, const Problem& problem, bool is_large = false);

}  // namespace gridmark
