#include "score/program_result.h"

#include <algorithm>
#include <utility>

#include "judge/diagnose/one_cause.h"
#include "score/score.h"

namespace gridmark {

ProgramResult judge_program(ProgramRun run, const LineTable& lines) {
  std::vector<SeenFinding> seen;
  for (Finding& finding : in_fix_order(std::exchange(run.findings, {}))) seen.push_back({std::move(finding)});
  attribute_causes(run.suspects, seen);
  run.findings = placed(findings_in(std::move(seen)), lines);
  run.compiler_warnings = attach_warnings(std::move(run.compiler_warnings), run.findings);
  const bool is_checked =
      run.exit_status && std::ranges::count(run.findings, Severity::unjudged, &Finding::severity) == 0;
  const Verdict verdict = has_error(run.findings) ? Verdict::fail : is_checked ? Verdict::pass : Verdict::unjudged;
  return {verdict, std::move(run)};
}

Verdict worse_of(Verdict a, Verdict b) { return a == Verdict::fail || b == Verdict::pass ? a : b; }

}  // namespace gridmark
