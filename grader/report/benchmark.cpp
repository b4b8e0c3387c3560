#include "report/benchmark.h"

#include <fmt/format.h>

#include "evidence/json.h"

namespace gridmark {

void time_only(Case chosen, Rubric& rubric) {
  rubric.criteria.clear();  // they refer to cases by index
  std::erase_if(rubric.cases, [&](const Case& c) { return c.large || c.name == chosen.name; });
  for (Case& c : rubric.cases) c.timed = false;
  chosen.large = chosen.timed = true;
  rubric.cases.push_back(std::move(chosen));
}

std::vector<TimedRun> bench_rows(const std::string& lab, const CaseResult& result, bool tuned) {
  std::vector<TimedRun> rows = timed_runs(lab, result, "tuned");
  if (!tuned) rows.pop_back();
  return rows;
}

std::string bench_table(const Benchmark& benchmark) {
  const Peaks& peaks = benchmark.peaks;
  std::string table = fmt::format(
      "{}, CUDA {}: copies {:.0f} GB/s, computes {:.0f} GFLOP/s in FP32, {:.0f} in FP64 and {:.0f} on tensor cores\n\n",
      benchmark.card.name, benchmark.toolkit, peaks.copy_gb_s, peaks.fp32_gflop_s, peaks.fp64_gflop_s,
      peaks.tensor_gflop_s);
  table += fmt::format("{:18} {:22} {:10} {:>9} {:>7} {:>16} {:>9}\n", "lab", "case", "solution", "ms", "spread",
                       "rate", "of limit");
  for (const TimedRun& row : benchmark.rows) {
    const bool computes = row.workload.compute_bound(peaks);
    table += fmt::format("{:18} {:22} {:10} {:9.3f} {:6.1f}% {:8.0f} {:7} {:8.1f}%\n", row.lab, row.case_name,
                         row.solution, row.time.median_ms, 100 * row.time.spread,
                         computes ? row.workload.gflop_s(row.time.median_ms) : row.workload.gb_s(row.time.median_ms),
                         computes ? "GFLOP/s" : "GB/s", row.workload.percent_of_limit(peaks, row.time.median_ms));
  }
  return table;
}

std::string bench_json(const Benchmark& benchmark) {
  using Json = nlohmann::ordered_json;
  const Peaks& peaks = benchmark.peaks;
  Json rows = Json::array();
  for (const TimedRun& row : benchmark.rows) {
    rows.push_back({{"lab", row.lab},
                    {"case", row.case_name},
                    {"solution", row.solution},
                    {"ms", row.time.median_ms},
                    {"spread", row.time.spread},
                    {"runs", row.time.runs},
                    {"gb_s", row.workload.gb_s(row.time.median_ms)},
                    {"gflop_s", row.workload.gflop_s(row.time.median_ms)},
                    {"limit", row.workload.compute_bound(peaks) ? "compute" : "memory"},
                    {"percent_of_limit", row.workload.percent_of_limit(peaks, row.time.median_ms)}});
  }
  return json_text(Json{{"schema", 1},
                        {"card", benchmark.card.name},
                        {"toolkit", benchmark.toolkit},
                        {"copy_gb_s", peaks.copy_gb_s},
                        {"fp32_gflop_s", peaks.fp32_gflop_s},
                        {"fp64_gflop_s", peaks.fp64_gflop_s},
                        {"tensor_gflop_s", peaks.tensor_gflop_s},
                        {"rows", rows}},
                   2);
}

}  // namespace gridmark
