#pragma once

#include "evidence/card.h"
#include "score/result.h"

namespace gridmark {

/// One solution on one timed case, beside the least time that the card's measured limits allow.
struct BenchRow {
  std::string lab, case_name, solution;
  TimeSample time;
  double bytes = 0, flops = 0;  ///< the least that any solution moves and computes
  double points = 0;
  bool double_precision = false;

  double gb_s() const { return bytes / time.median_ms / 1e6; }
  double gflop_s() const { return flops / time.median_ms / 1e6; }
  double peak_gflop_s(const Peaks& peaks) const { return double_precision ? peaks.fp64_gflop_s : peaks.fp32_gflop_s; }
  bool compute_bound(const Peaks& peaks) const { return flops / peak_gflop_s(peaks) > bytes / peaks.copy_gb_s; }
  double percent_of_limit(const Peaks& peaks) const {
    return 100 * (compute_bound(peaks) ? gflop_s() / peak_gflop_s(peaks) : gb_s() / peaks.copy_gb_s);
  }
};

struct Benchmark {
  Card card;
  std::string toolkit;
  Peaks peaks;
  std::vector<BenchRow> rows;
};

/// The rows of a timed case whose submission was the tuned solution or, if `tuned` is false, the reference itself.
std::vector<BenchRow> bench_rows(const Lab& lab, const Case& c, const CaseResult& result, bool tuned);

std::string bench_table(const Benchmark& benchmark);
std::string bench_json(const Benchmark& benchmark);

}  // namespace gridmark
