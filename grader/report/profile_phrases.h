// The wording that a profile's text and its page share.
#pragma once

#include <string>
#include <vector>

#include "profile/profile.h"

namespace gridmark {

/// "0.299 ms", "15.7 ms" or "6,900 ms": three figures.
std::string ms_text(double ms);
/// "DRAM bandwidth"
std::string_view bound_text(Bound bound);
/// "on the T4", with a remark if the estimate was not checked on that card.
std::string estimated_on_text(const CardModel& card);
/// "15.7 ms on the NVIDIA H100", or why there is no time.
std::string measured_text(const MeasuredTime& measured);
/// How the counts were taken.
std::string method_text(const WorkloadProfile& workload);

/// The launch's shape, its resources, its occupancy, and its blocks against the multiprocessors, each with a label.
std::vector<std::pair<std::string, std::string>> kernel_facts(const KernelProfile& kernel,
                                                              const KernelEstimate& estimate, const CardModel& card);
/// The parts that need at least a twentieth of the kernel's time, the busiest first.
std::vector<Bound> busy_parts(const KernelEstimate& estimate);
/// The places in the profile of the kernels that take at least a hundredth of the time, the longest first.
std::vector<std::size_t> notable_kernels(const Profile& profile);

double wasted_sectors(const LineWork& work);
/// "2.1 million loads in 67.1 million sectors, 88% wasted". Empty for a line that does none of what it lists.
std::string line_work_text(const LineWork& work);
/// "it could save about 60% of the time", and where to read more.
std::string worth_text(const Advice& advice, const Profile& profile);

}  // namespace gridmark
