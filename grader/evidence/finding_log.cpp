#include "evidence/finding_log.h"

#include <algorithm>

namespace gridmark {

namespace {
constexpr std::array kGravestFirst{SeverityRule::error, SeverityRule::error_if_wrong, SeverityRule::only_if_wrong,
                                   SeverityRule::warning, SeverityRule::warning_if_wrong};
/// The limit is for each kind and rule, so that a flood of one sort of finding cannot crowd out another.
constexpr std::size_t kMostCauses = 24;
}  // namespace

Finding* FindingLog::record(Cause cause, std::uint64_t count) {
  if (cause.line == 0 && default_line_) cause.line = default_line_();
  std::size_t alike = 0;
  for (auto& [finding, rule] : entries_) {
    if (finding.kind != cause.kind) continue;
    alike += rule == cause.rule ? 1 : 0;
    if (std::minmax(finding.line, finding.other_line) != std::minmax(cause.line, cause.other_line) ||
        finding.subject != cause.subject) {
      continue;
    }
    finding.count += count;
    finding.is_stray_write = finding.is_stray_write || cause.is_stray_write;
    finding.is_non_coherent = finding.is_non_coherent || cause.is_non_coherent;
    if (rank_in(kGravestFirst, cause.rule) >= rank_in(kGravestFirst, rule)) return nullptr;
    rule = cause.rule;
    finding.line = cause.line;
    finding.other_line = cause.other_line;
    return &finding;
  }
  if (alike >= kMostCauses) return nullptr;
  entries_.push_back({{.kind = cause.kind,
                       .line = cause.line,
                       .other_line = cause.other_line,
                       .subject = std::string(cause.subject),
                       .count = count,
                       .is_stray_write = cause.is_stray_write,
                       .is_non_coherent = cause.is_non_coherent},
                      cause.rule});
  return &entries_.back().finding;
}

std::vector<Finding> FindingLog::settle(bool results_right) const {
  std::vector<Finding> findings;
  for (const auto& [finding, rule] : entries_) {
    using enum SeverityRule;
    if (is_one_of(rule, {only_if_wrong, warning_if_wrong}) && results_right) continue;
    findings.push_back(finding);
    if (is_one_of(rule, {warning, warning_if_wrong}) || (rule == error_if_wrong && results_right))
      findings.back().severity = Severity::warning;
  }
  return findings;
}

}  // namespace gridmark
