// The parts of a page that show a program's findings and its files. They need no lab.
#pragma once

#include <map>
#include <set>

#include "cuda/compile/source.h"
#include "report/template.h"

namespace gridmark {

/// "2 loads in 8 sectors, 1 barrier"
std::string counters_text(const Counters& counters);

/// The id of a line's row in templates/files.html.
std::string anchor_of(const LineTable& table, const FileLine& place);

/// What templates/findings.html takes as `findings`. They must have been `placed`.
View findings_view(const std::vector<Finding>& findings, const Source& source);

/// The cost of each line in any one unit, by a LineTable's number.
using CostByLine = std::map<int, double>;

/// Sectors of global memory, plus passes through the banks of shared memory.
CostByLine traffic_by_line(const LineCounters& counters);

/// What templates/files.html takes as `files`: each line with its findings and counters, shaded by its share of
/// `costs`, and marked if it is among `not_run`. It has the main file, and each other file that has any of these.
View files_view(const Source& source, const std::vector<Finding>& findings, const LineCounters& counters,
                const CostByLine& costs, const std::set<int>& not_run = {});

}  // namespace gridmark
