#include "evidence/finding.h"

#include <algorithm>

namespace gridmark {

bool same_cause(const Finding& a, const Finding& b) {
  // These two kinds take their line from the first bad element, which changes with the size, so their lines are
  // ignored.
  const bool any_line = a.kind == FindingKind::wrong_result || a.kind == FindingKind::input_modified;
  return a.kind == b.kind && a.subject == b.subject &&
         (any_line || std::minmax(a.line, a.other_line) == std::minmax(b.line, b.other_line));
}

bool has_error(const std::vector<Finding>& findings) {
  return std::ranges::any_of(findings, [](const Finding& finding) { return finding.severity == Severity::error; });
}

bool concerns_safety(const Finding& finding) {
  using enum FindingKind;
  return is_one_of(finding.kind, {out_of_bounds, misaligned, barrier_divergence, race, uninitialized_read});
}

bool has_safety_error(const std::vector<Finding>& findings) {
  return std::ranges::any_of(findings,
                             [](const Finding& f) { return f.severity == Severity::error && concerns_safety(f); });
}

bool has_kind(const std::vector<Finding>& findings, FindingKind kind) {
  return std::ranges::count(findings, kind, &Finding::kind) > 0;
}

Finding unsupported_finding(const std::string& what, int line) {
  return {.kind = FindingKind::unsupported,
          .severity = Severity::unjudged,
          .line = line,
          .subject = what,
          .message = "gridmark cannot run " + what,
          .help =
              "this is a limit of the grader, not a fault in the code: do without it, or ask the staff to grade "
              "this file themselves"};
}

}  // namespace gridmark
