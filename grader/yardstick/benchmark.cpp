#include "yardstick/benchmark.h"

#include <fmt/core.h>

#include <algorithm>

#include "evidence/json.h"
#include "support/text.h"

namespace gridmark {

std::vector<BenchRow> bench_rows(const Lab& lab, const Case& c, const CaseResult& result, bool tuned) {
  Values values = c.values;
  if (!result.resized_to.empty()) {
    const std::vector<std::string> extents = split(result.resized_to, 'x');
    for (std::size_t axis = 0; axis < lab.size.size(); ++axis) values[lab.size[axis]] = std::stod(extents.at(axis));
  }
  BenchRow row{.lab = lab.id,
               .case_name = result.resized_to.empty() ? c.name : result.resized_to,
               .points = lab.point_count(values)};
  row.flops = lab.flops_per_point * row.points;
  row.double_precision = std::ranges::find_if(lab.arguments, &Argument::is_result)->type == ElementType::float64;
  for (const std::size_t array : lab.traffic) {
    row.bytes += static_cast<double>(element_count(lab.arguments[array], values) * bytes_of(lab.arguments[array].type));
  }
  std::vector<BenchRow> rows;
  const auto add = [&](const char* solution, const TimeSample& time) {
    row.solution = solution;
    row.time = time;
    if (time.runs > 0) rows.push_back(row);
  };
  const Timing& timing = result.timing.value();
  add("baseline", timing.baseline);
  add("reference", timing.reference);
  if (tuned) add("tuned", timing.submission);
  return rows;
}

std::string bench_table(const Benchmark& benchmark) {
  const Peaks& peaks = benchmark.peaks;
  std::string table =
      fmt::format("{}, CUDA {}: copies {:.0f} GB/s, computes {:.0f} GFLOP/s in FP32 and {:.0f} in FP64\n\n",
                  benchmark.card.name, benchmark.toolkit, peaks.copy_gb_s, peaks.fp32_gflop_s, peaks.fp64_gflop_s);
  table += fmt::format("{:18} {:22} {:10} {:>9} {:>7} {:>16} {:>9}\n", "lab", "case", "solution", "ms", "spread",
                       "rate", "of limit");
  for (const BenchRow& row : benchmark.rows) {
    const bool computes = row.compute_bound(peaks);
    table += fmt::format("{:18} {:22} {:10} {:9.3f} {:6.1f}% {:8.0f} {:7} {:8.1f}%\n", row.lab, row.case_name,
                         row.solution, row.time.median_ms, 100 * row.time.spread, computes ? row.gflop_s() : row.gb_s(),
                         computes ? "GFLOP/s" : "GB/s", row.percent_of_limit(peaks));
  }
  return table;
}

std::string bench_json(const Benchmark& benchmark) {
  using Json = nlohmann::ordered_json;
  const Peaks& peaks = benchmark.peaks;
  Json rows = Json::array();
  for (const BenchRow& row : benchmark.rows) {
    rows.push_back({{"lab", row.lab},
                    {"case", row.case_name},
                    {"solution", row.solution},
                    {"ms", row.time.median_ms},
                    {"spread", row.time.spread},
                    {"runs", row.time.runs},
                    {"gb_s", row.gb_s()},
                    {"gflop_s", row.gflop_s()},
                    {"limit", row.compute_bound(peaks) ? "compute" : "memory"},
                    {"percent_of_limit", row.percent_of_limit(peaks)}});
  }
  return json_text(Json{{"schema", 1},
                        {"card", benchmark.card.name},
                        {"toolkit", benchmark.toolkit},
                        {"copy_gb_s", peaks.copy_gb_s},
                        {"fp32_gflop_s", peaks.fp32_gflop_s},
                        {"fp64_gflop_s", peaks.fp64_gflop_s},
                        {"rows", rows}},
                   2);
}

}  // namespace gridmark
