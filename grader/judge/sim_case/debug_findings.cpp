#include "judge/sim_case/debug_findings.h"

#include <algorithm>

namespace gridmark {
namespace {

/// Whichever of two racing accesses comes first, the read is not a second fault.
bool follows_from_race(const Finding& finding, const std::vector<Finding>& findings) {
  return finding.kind == FindingKind::uninitialized_read && std::ranges::any_of(findings, [&](const Finding& race) {
           return race.kind == FindingKind::race && race.severity == Severity::error &&
                  race.subject == finding.subject && (race.line == finding.line || race.other_line == finding.line);
         });
}

}  // namespace

bool concerns_safety(const Finding& finding) {
  using enum FindingKind;
  const FindingKind kind = finding.kind;
  return kind == out_of_bounds || kind == misaligned || kind == barrier_divergence || kind == race ||
         kind == uninitialized_read;
}

void take_safety_from(const CaseRun& debug, CaseRun& optimised) {
  const bool suspected = std::ranges::any_of(optimised.findings, [](const Finding& finding) {
    return concerns_safety(finding) && finding.severity == Severity::error;
  });
  // Only the optimiser joins accesses into wide ones, and a GPU faults on those whatever the source says.
  const bool debug_misaligned = std::ranges::count(debug.findings, FindingKind::misaligned, &Finding::kind) > 0;
  std::erase_if(optimised.findings, [&](const Finding& finding) {
    return concerns_safety(finding) && (finding.kind != FindingKind::misaligned || debug_misaligned);
  });

  std::vector<Finding> safety;
  for (Finding finding : debug.findings) {
    if (finding.kind == FindingKind::uninitialized_read && optimised.outcome == Outcome::wrong) {
      finding.severity = Severity::error;
    }
    const bool unconfirmable =
        finding.kind == FindingKind::unsupported && suspected && optimised.outcome != Outcome::unjudged;
    if (unconfirmable || (concerns_safety(finding) && !follows_from_race(finding, debug.findings))) {
      safety.push_back(std::move(finding));
    }
  }
  optimised.findings.insert(optimised.findings.begin(), safety.begin(), safety.end());
}

}  // namespace gridmark
