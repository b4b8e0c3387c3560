// The stopwatch: device events, a cold L2 cache, fresh random data, and the median.

#pragma once

#include <functional>
#include <vector>

#include "workspace.h"

using Run = std::function<void(const Pointers&)>;

// Returns the median time of each run. The runs take turns, so that a drifting clock affects them alike.
std::vector<double> median_times_ms(const std::vector<Run>& runs, const Workspace& workspace);
