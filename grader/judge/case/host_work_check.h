// Right numbers are not enough: the kernels must have computed them. A replay repeats the device's work on other inputs
// without running the host code, so it goes wrong if the host did part of the work.
#pragma once

#include "judge/case/case_runner.h"
#include "judge/case/host_traffic.h"

namespace gridmark {

/// If the run was right, records in `runner.facts` whether the host computed the result or only moved values about. It
/// overwrites the arrays. A large case passes the `traffic` that watched its copies, since it has too many values to
/// trace. There, a kernel that faults in a replay throws Stopped.
void check_host_work(CaseRunner& runner, CaseArrays& arrays, const Problem& problem,
                     const HostTraffic* traffic = nullptr);

}  // namespace gridmark
