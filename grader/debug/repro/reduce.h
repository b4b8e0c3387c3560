#pragma once

#include <functional>

#include "lab/lab.h"

namespace gridmark {

/// The indices of the arguments that `reduce_size` lowers: those of the size, and the steps.
std::vector<std::size_t> reducible_axes(const Function& function);

/// Given `values` for which `fails` holds, lowers them until lowering any one by 1 more would end the failure. Some
/// failures skip sizes, such as those that need a partial tile, so small sizes and those near a power of two are tried
/// first. `fails` is called at most once for each set of values.
Values reduce_size(const Function& function, Values values, const std::function<bool(const Values&)>& fails);

}  // namespace gridmark
