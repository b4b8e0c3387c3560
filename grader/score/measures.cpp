#include "score/measures.h"

#include <algorithm>
#include <stdexcept>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::uint64_t kSectorBytes = 32;

double ratio(double part, double whole, double if_nothing) { return whole > 0 ? part / whole : if_nothing; }

double waste(const Traffic& traffic) { return ratio(kSectorBytes * traffic.sectors, traffic.unique_bytes, 1); }

}  // namespace

double measure_of(Measure measure, const Counters& counters, const Lab& lab, const Case& c) {
  const double items = lab.work_items(c.sim_values);
  const double element = bytes_of(std::ranges::find_if(lab.arguments, &Argument::is_result)->type);
  const double fetched = counters.texture_bytes / element, loads = counters.global_loads.bytes / element + fetched;
  SharedTraffic shared = counters.shared_loads;
  shared += counters.shared_stores;
  switch (measure) {
    case Measure::loads_per_point: return loads / items;
    case Measure::stores_per_point: return counters.global_stores.bytes / element / items;
    case Measure::load_waste: return waste(counters.global_loads);
    case Measure::store_waste: return waste(counters.global_stores);
    case Measure::bank_conflicts: return ratio(shared.wavefronts, shared.wavefronts - shared.conflicts, 1);
    case Measure::texture_share: return ratio(fetched, loads, 0);
    case Measure::on_chip_reads_per_point: return (counters.shared_loads.bytes / element + counters.shuffles) / items;
    case Measure::launches: return counters.launches;
    default: throw std::logic_error("a speed measure has no counter");
  }
}

double measure_of(Measure measure, const Timing& timing) {
  const TimeSample& other = measure == Measure::speedup_over_reference ? timing.reference : timing.baseline;
  return ratio(other.median_ms, timing.submission.median_ms, 0);
}

double credit_for(const Requirement& requirement, double value) {
  return std::clamp((value - requirement.zero) / (requirement.full - requirement.zero), 0.0, 1.0);
}

std::string_view phrase_of(Measure measure) {
  switch (measure) {
    case Measure::loads_per_point: return "global loads per point";
    case Measure::stores_per_point: return "global stores per point";
    case Measure::load_waste: return "bytes moved per byte loaded";
    case Measure::store_waste: return "bytes moved per byte stored";
    case Measure::bank_conflicts: return "passes per shared access";
    case Measure::texture_share: return "of the loads through a texture";
    case Measure::on_chip_reads_per_point: return "shared loads or shuffles per point";
    case Measure::launches: return "launches";
    case Measure::speedup_over_reference: return "times the reference's speed";
    case Measure::speedup_over_baseline: return "times the baseline's speed";
  }
  return {};
}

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
