#include "score/student_view.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "score/score.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr const char* kHiddenError = "gridmark failed on a hidden case";
constexpr const char* kHiddenReason = "not timed, for a reason that would give a hidden case away";

/// Leaves only the kinds of the run's errors. A program could make its lines, names, counts, warnings or output depend
/// on the size that it is given, and so leak a hidden size.
void redact(CaseRun& run) {
  run.output.clear();
  run.resized_to.clear();
  run.pictures.clear();
  run.accesses.clear();
  run.obstacle_line = 0;
  if (!run.internal_error.empty()) run.internal_error = kHiddenError;
  if (run.timing) run.timing->reason = kHiddenReason;
  if (run.sample) run.sample = SampleSize();
  std::map<FindingKind, Severity> kinds;
  for (const Finding& finding : run.findings) {
    if (finding.severity != Severity::warning) kinds[finding.kind] = finding.severity;
  }
  run.findings.clear();
  for (const auto& [kind, severity] : kinds)
    run.findings.push_back({.kind = kind, .severity = severity, .is_redacted = true});
}

/// Renames each hidden case to "hidden" and a number, redacts its runs, and returns the new names.
std::set<std::string> hide_cases(Rubric& rubric, Evidence& evidence) {
  std::set<std::string> aliases;
  for (Case& c : rubric.cases) {
    if (!c.hidden) continue;
    const std::string alias = "hidden " + std::to_string(aliases.size() + 1);
    for (CaseRun& run : evidence.runs) {
      // The reference is checked on every small case, so a message about any case may name this hidden one.
      if (contains(run.internal_error, c.name)) run.internal_error = kHiddenError;
      if (run.timing && contains(run.timing->reason, c.name)) run.timing->reason = kHiddenReason;
      if (run.name != c.name) continue;
      run.name = alias;
      redact(run);
    }
    if (evidence.sampled_cases.erase(c.name) > 0) evidence.sampled_cases.insert(alias);
    aliases.insert(c.name = alias);
  }
  return aliases;
}

void word_hidden_findings(HiddenFeedback feedback, const std::set<std::string>& hidden,
                          std::vector<Finding>& findings) {
  std::set<FindingKind> shown;
  for (const Finding& finding : findings) {
    if (!hidden.contains(finding.case_name) && finding.severity != Severity::warning) shown.insert(finding.kind);
  }
  std::erase_if(findings, [&](const Finding& finding) {
    const bool is_withheld = feedback == HiddenFeedback::status && finding.severity == Severity::error;
    return hidden.contains(finding.case_name) && (is_withheld || shown.contains(finding.kind));
  });
  for (Finding& finding : findings) {
    if (!hidden.contains(finding.case_name)) continue;
    finding.message = "only a hidden case shows this, so its details are left out";
    finding.help = fmt::format("`gridmark explain {}` says what it means; try other sizes with `gridmark run`",
                               name_of(finding.kind));
  }
}

}  // namespace

Result score_for_student(const Lab& lab, Rubric rubric, Evidence evidence) {
  evidence.hint_sought = evidence.hint_sought && rubric.gives_hints;
  evidence.hint = evidence.hint && rubric.gives_hints ? std::optional(evidence.hint->without_edit()) : std::nullopt;
  if (rubric.hidden_feedback == HiddenFeedback::everything) {
    Result result = score(lab, rubric, evidence);
    result.seed.reset();
    return result;
  }
  const std::set<std::string> hidden = hide_cases(rubric, evidence);
  Result result = score(lab, rubric, evidence);
  result.seed.reset();
  result.lines_not_checked = evidence.unreached([&](const CaseRun& run) { return !hidden.contains(run.name); }).lines;
  std::erase_if(result.sampled_cases, [](const CaseResult& c) { return c.hidden; });
  for (CaseResult& c : result.cases) {
    if (!c.hidden) continue;
    c.counters.reset();
    c.sample.reset();
    c.settings.clear();
    c.timing.reset();  // a time and a share of the card's peak rate would reveal the size
  }
  for (CriterionResult& criterion : result.criteria) {
    if (std::erase_if(criterion.measurements, [&](const Measurement& m) { return hidden.contains(m.case_name); }) > 0)
      criterion.detail = "measured on a hidden case too";
  }
  word_hidden_findings(rubric.hidden_feedback, hidden, result.findings);
  return result;
}

}  // namespace gridmark
