// What compute-sanitizer can and cannot see of gridmark's findings.
#pragma once

#include "debug/repro/fault_site.h"

namespace gridmark {

/// Whether one of compute-sanitizer's tools should report the access at `site` as an error.
bool sanitizer_sees(const Finding& finding, const std::optional<FaultSite>& site);

/// The targets of the folder's Makefile that `make sanitize` runs, starting with the tool that suits the finding.
std::vector<std::string> sanitizer_tools(const std::optional<Finding>& finding);

/// A sentence or two for the README on what `make sanitize` will report.
std::string sanitizer_advice(const Finding& finding, const std::optional<FaultSite>& site);

}  // namespace gridmark
