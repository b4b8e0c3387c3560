#pragma once

#include <functional>

#include "lab/lab.h"

namespace gridmark {

/// The arguments that shrinking lowers: the size, and the steps.
std::vector<std::size_t> reducible_axes(const Lab& lab);

/// Lowers `values`, for which `fails` holds, until lowering any one of them by 1 would end the failure. A failure may
/// skip sizes, as one that needs a partial tile does, so small ones and those beside powers of two are tried first.
/// `fails` is asked about each set of values once at most.
Values reduce_size(const Lab& lab, Values values, const std::function<bool(const Values&)>& fails);

}  // namespace gridmark
