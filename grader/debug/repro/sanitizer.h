// What compute-sanitizer can and cannot see of gridmark's findings.
#pragma once

#include "debug/repro/fault_site.h"

namespace gridmark {

/// Whether one of its tools should report this very access as an error.
bool sanitizer_sees(const Finding& finding, const std::optional<FaultSite>& site);

/// The targets of the folder's Makefile that `make sanitize` runs, the most fitting first.
std::vector<std::string> sanitizer_tools(const std::optional<Finding>& finding);

/// What to expect of `make sanitize`, in a sentence or two.
std::string sanitizer_advice(const Finding& finding, const std::optional<FaultSite>& site);

}  // namespace gridmark
