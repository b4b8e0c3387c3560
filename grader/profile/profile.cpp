#include "profile/profile.h"

#include <algorithm>
#include <tuple>

namespace gridmark {

Profile::Profile(std::string lab_id, std::string name, WorkloadProfile counts, const CardModel& model,
                 int function_line)
    : lab(std::move(lab_id)), case_name(std::move(name)), workload(std::move(counts)), card(model) {
  if (!has_estimate()) return;
  estimate = estimate_time(workload, card);
  advice = advise(workload, card, function_line);
  std::map<int, LineCost> costs;
  for (std::size_t i = 0; i < workload.kernels.size(); ++i) {
    const KernelProfile& kernel = workload.kernels[i];
    for (const auto& [line, share] : line_shares(kernel, card)) costs[line].ms += share * estimate.kernels[i].ms;
    for (const auto& [line, work] : kernel.lines) costs[line].work.add(work, kernel.launches);
  }
  for (const auto& [line, cost] : costs) {
    if (line != 0) lines.push_back({line, cost.ms, cost.work});
  }
  std::ranges::stable_sort(lines, std::greater(), &LineCost::ms);
}

const Case& profiled_case(const Lab& lab, const Rubric& rubric) {
  for (const Criterion& criterion : rubric.criteria) {
    for (const std::size_t index : criterion.cases) {
      if (criterion.kind == CriterionKind::speed && !rubric.cases[index].hidden) return rubric.cases[index];
    }
  }
  return *std::ranges::max_element(rubric.cases, {}, [&](const Case& c) {
    return std::tuple(!c.hidden, c.large, function_of(lab, c).work_items(c.values));
  });
}

}  // namespace gridmark
