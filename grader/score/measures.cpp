#include "score/measures.h"

#include <algorithm>
#include <stdexcept>

namespace gridmark {
namespace {

constexpr std::uint64_t kSectorBytes = 32;

double ratio(double part, double whole, double if_nothing) { return whole > 0 ? part / whole : if_nothing; }

double waste(const Traffic& traffic) { return ratio(kSectorBytes * traffic.sectors, traffic.unique_bytes, 1); }

}  // namespace

double measure_of(Measure measure, const Counters& counters, const Lab& lab, const Case& c) {
  const double points = lab.work_items(c.sim_values);
  const double element = bytes_of(std::ranges::find_if(lab.arguments, &Argument::is_result)->type);
  const double fetched = counters.texture_bytes / element, loads = counters.global_loads.bytes / element + fetched;
  SharedTraffic shared = counters.shared_loads;
  shared += counters.shared_stores;
  switch (measure) {
    case Measure::loads_per_point: return loads / points;
    case Measure::stores_per_point: return counters.global_stores.bytes / element / points;
    case Measure::load_waste: return waste(counters.global_loads);
    case Measure::store_waste: return waste(counters.global_stores);
    case Measure::bank_conflicts: return ratio(shared.wavefronts, shared.wavefronts - shared.conflicts, 1);
    case Measure::texture_share: return ratio(fetched, loads, 0);
    case Measure::on_chip_reads_per_point: return (counters.shared_loads.bytes / element + counters.shuffles) / points;
    case Measure::launches: return counters.launches;
    default: throw std::logic_error("a speed measure has no counter");
  }
}

double measure_of(Measure measure, const Timing& timing) {
  const TimeSample& yardstick = measure == Measure::speedup_over_reference ? timing.reference : timing.baseline;
  return ratio(yardstick.median_ms, timing.submission.median_ms, 0);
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

}  // namespace gridmark
