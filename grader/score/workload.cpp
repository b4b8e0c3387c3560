#include "score/workload.h"

#include <algorithm>

#include "support/text.h"

namespace gridmark {

Workload workload_of(const Lab& lab, const Case& c, const std::string& resized_to) {
  Values values = c.values;
  if (!resized_to.empty()) {
    const std::vector<std::string> extents = split(resized_to, 'x');
    for (std::size_t axis = 0; axis < lab.size.size(); ++axis) values[lab.size[axis]] = std::stod(extents.at(axis));
  }
  Workload workload{.work_items = lab.work_items(values)};
  workload.flops = lab.flops_per_work_item * workload.work_items;
  workload.double_precision = std::ranges::find_if(lab.arguments, &Argument::is_result)->type == ElementType::float64;
  for (const std::size_t array : lab.traffic) {
    const Argument& argument = lab.arguments[array];
    workload.bytes += static_cast<double>(element_count(argument, values) * bytes_of(argument.type));
  }
  return workload;
}

}  // namespace gridmark
