// What `gridmark bench` times, and how it prints the times.
#pragma once

#include "lab/rubric.h"
#include "report/roofline.h"

namespace gridmark {

struct Benchmark {
  Card card;
  std::string toolkit;
  Peaks peaks;
  std::vector<TimedRun> rows;
};

/// Makes `chosen` the rubric's only timed case. It runs on the GPU alone, whatever its size. The small cases stay,
/// because they check the reference against the oracle before the reference is used to check `chosen`.
void time_only(Case chosen, Rubric& rubric);

/// One row for each solution that was timed on a case. If the lab has no tuned solution (`tuned` is false), the
/// reference was judged as the submission, and that second row for it is left out.
std::vector<TimedRun> bench_rows(const std::string& lab, const CaseResult& result, bool tuned);

std::string bench_table(const Benchmark& benchmark);
std::string bench_json(const Benchmark& benchmark);

}  // namespace gridmark
