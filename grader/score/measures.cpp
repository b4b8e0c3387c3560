#include "score/measures.h"

#include <algorithm>
#include <stdexcept>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::uint64_t kSectorBytes = 32;

std::optional<double> ratio(double part, double whole) {
  return whole > 0 ? std::optional(part / whole) : std::nullopt;
}

std::optional<double> waste(const Traffic& traffic) {
  return ratio(kSectorBytes * traffic.sectors, traffic.unique_bytes);
}

}  // namespace

std::optional<double> measure_of(Measure measure, const Counters& counters, std::uint64_t extra_bytes, const Lab& lab,
                                 const Case& c) {
  const Function& function = function_of(lab, c);
  const double items = function.work_items(c.sim_values);
  // Evidence that has only bytes is of a lab whose arrays are all of one type.
  const double element = bytes_of(function.first_result().type);
  const auto elements = [&](double counted, double bytes) { return counted > 0 ? counted : bytes / element; };
  const double fetched = elements(counters.fetched_elements, counters.texture_bytes);
  const double loads = elements(counters.loaded_elements, counters.global_loads.bytes) + fetched;
  const double stores = elements(counters.stored_elements, counters.global_stores.bytes);
  // To use no atomics is to use few, but only in work that stores something.
  const auto atomics = [&](double count) { return stores > 0 ? ratio(count, items) : std::nullopt; };
  SharedTraffic shared = counters.shared_loads;
  shared += counters.shared_stores;
  switch (measure) {
    case Measure::loads_per_point: return loads > 0 ? ratio(loads, items) : std::nullopt;
    case Measure::stores_per_point: return stores > 0 ? ratio(stores, items) : std::nullopt;
    case Measure::load_waste: return waste(counters.global_loads);
    case Measure::store_waste: return waste(counters.global_stores);
    case Measure::bank_conflicts:
      // Shuffles do a tile's job with no banks to conflict in.
      return shared.wavefronts == 0 && counters.shuffles > 0
                 ? 1
                 : ratio(shared.wavefronts, shared.wavefronts - shared.conflicts);
    case Measure::texture_share: return ratio(fetched, loads);
    case Measure::on_chip_reads_per_point:
      return (elements(counters.shared_loaded_elements, counters.shared_loads.bytes) + counters.shuffles) / items;
    case Measure::launches: return stores > 0 ? std::optional<double>(counters.launches) : std::nullopt;
    case Measure::extra_memory: return ratio(extra_bytes, function.array_bytes(c.sim_values));
    case Measure::constant_share: return ratio(counters.constant_elements, counters.constant_elements + loads);
    case Measure::global_atomics_per_point: return atomics(counters.global_atomics);
    case Measure::shared_atomics_per_point: return atomics(counters.shared_atomics);
    case Measure::tensor_share:
      return ratio(counters.tensor_multiply_adds, counters.tensor_multiply_adds + counters.multiply_adds);
    case Measure::library_share: return ratio(counters.library_elements, loads);
    case Measure::overlap: return ratio(counters.overlapped_bytes, counters.host_copy_bytes);
    default: throw std::logic_error("a speed measure has no counter");
  }
}

std::string_view traffic_of(Measure measure) {
  switch (measure) {
    case Measure::bank_conflicts: return "shared accesses";
    case Measure::tensor_share: return "multiply-adds";
    case Measure::overlap: return "copies between host and device";
    case Measure::stores_per_point:
    case Measure::store_waste:
    case Measure::launches:
    case Measure::global_atomics_per_point:
    case Measure::shared_atomics_per_point: return "global stores";
    default: return "global loads";
  }
}

double measure_of(Measure measure, const Timing& timing) {
  const TimeSample& other = measure == Measure::speedup_over_reference ? timing.reference : timing.baseline;
  return ratio(other.median_ms, timing.submission.median_ms).value_or(0);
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
    case Measure::extra_memory: return "bytes allocated per byte of the arguments";
    case Measure::constant_share: return "of the loads from constant memory";
    case Measure::global_atomics_per_point: return "global atomics per point";
    case Measure::shared_atomics_per_point: return "shared atomics per point";
    case Measure::library_share: return "of the loads in Thrust or CUB";
    case Measure::tensor_share: return "of the multiply-adds on tensor cores";
    case Measure::overlap: return "as the share of copied bytes that can overlap a kernel";
    case Measure::speedup_over_reference: return "times the reference's speed";
    case Measure::speedup_over_baseline: return "times the baseline's speed";
  }
  return {};
}

Workload workload_of(const Lab& lab, const Case& c, const std::string& resized_to) {
  const Function& function = function_of(lab, c);
  Values values = c.values;
  if (!resized_to.empty()) {
    const std::vector<std::string> extents = split(resized_to, 'x');
    for (std::size_t axis = 0; axis < function.size.size(); ++axis)
      values[function.size[axis]] = std::stod(extents.at(axis));
  }
  Workload workload{.work_items = function.work_items(values)};
  workload.flops = function.flops_per_work_item.at(values) * workload.work_items;
  const auto has_short_floats = [](const Argument& argument) {
    return !is_integer(argument.type) && bytes_of(argument.type) == 2;
  };
  if (function.first_result().type == ElementType::float64) workload.peak = &Peaks::fp64_gflop_s;
  if (std::ranges::any_of(function.arguments, has_short_floats)) workload.peak = &Peaks::tensor_gflop_s;
  for (const std::size_t array : function.traffic) {
    const Argument& argument = function.arguments[array];
    workload.bytes += static_cast<double>(element_count(argument, values) * bytes_of(argument.type));
  }
  return workload;
}

}  // namespace gridmark
