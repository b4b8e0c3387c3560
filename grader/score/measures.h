#pragma once

#include "evidence/card.h"
#include "evidence/evidence.h"
#include "lab/rubric.h"

namespace gridmark {

/// A technique measure of some work in one simulated case. Nothing if the work has no traffic of the kind that it
/// rates.
std::optional<double> measure_of(Measure measure, const Counters& counters, std::uint64_t extra_bytes, const Lab& lab,
                                 const Case& c);
/// A speed measure of one timed case.
double measure_of(Measure measure, const Timing& timing);

/// The share of the requirement's points that the value earns, from 0 to 1.
double credit_for(const Requirement& requirement, double value);

/// The traffic without which a measure has no value: "global loads".
std::string_view traffic_of(Measure measure);

/// What follows the number in a sentence: "global loads per point".
std::string_view phrase_of(Measure measure);

/// The least that any solution moves and computes in one case, and so the least time that a card's limits allow.
struct Workload {
  double bytes = 0, flops = 0, work_items = 0;
  double Peaks::*peak = &Peaks::fp32_gflop_s;  ///< of the arithmetic that suits the types of the arrays

  double gb_s(double ms) const { return bytes / ms / 1e6; }
  double gflop_s(double ms) const { return flops / ms / 1e6; }
  double peak_gflop_s(const Peaks& peaks) const { return peaks.*peak; }
  bool compute_bound(const Peaks& peaks) const { return flops / peak_gflop_s(peaks) > bytes / peaks.copy_gb_s; }
  double percent_of_limit(const Peaks& peaks, double ms) const {
    return 100 * (compute_bound(peaks) ? gflop_s(ms) / peak_gflop_s(peaks) : gb_s(ms) / peaks.copy_gb_s);
  }
};

/// `resized_to` is the size that ran, if it was not the case's own.
Workload workload_of(const Lab& lab, const Case& c, const std::string& resized_to);

}  // namespace gridmark
