#pragma once

#include "report/roofline.h"

namespace gridmark {

struct Benchmark {
  Card card;
  std::string toolkit;
  Peaks peaks;
  std::vector<TimedRun> rows;
};

/// The rows of a timed case whose submission was the tuned solution or, if `tuned` is false, the reference itself.
std::vector<TimedRun> bench_rows(const std::string& lab, const CaseResult& result, bool tuned);

std::string bench_table(const Benchmark& benchmark);
std::string bench_json(const Benchmark& benchmark);

}  // namespace gridmark
