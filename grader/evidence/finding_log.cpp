#include "evidence/finding_log.h"

#include <algorithm>

namespace gridmark {

namespace {
constexpr std::array kGravestFirst{Weight::error, Weight::error_if_wrong, Weight::only_if_wrong, Weight::warning};
/// The limit is for each kind and weight, so that a flood of one sort of finding cannot crowd out another.
constexpr std::size_t kMostCauses = 24;
}  // namespace

Finding* FindingLog::record(const Cause& cause, std::uint64_t count) {
  std::size_t alike = 0;
  for (auto& [finding, weight] : entries_) {
    if (finding.kind != cause.kind) continue;
    alike += weight == cause.weight ? 1 : 0;
    if (std::minmax(finding.line, finding.other_line) != std::minmax(cause.line, cause.other_line) ||
        finding.subject != cause.subject) {
      continue;
    }
    finding.count += count;
    finding.is_stray_write = finding.is_stray_write || cause.is_stray_write;
    if (rank_in(kGravestFirst, cause.weight) >= rank_in(kGravestFirst, weight)) return nullptr;
    weight = cause.weight;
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
                       .is_stray_write = cause.is_stray_write},
                      cause.weight});
  return &entries_.back().finding;
}

std::vector<Finding> FindingLog::settle(bool results_right) const {
  std::vector<Finding> findings;
  for (const auto& [finding, weight] : entries_) {
    if (weight == Weight::only_if_wrong && results_right) continue;
    findings.push_back(finding);
    if (weight == Weight::warning || (weight == Weight::error_if_wrong && results_right)) {
      findings.back().severity = Severity::warning;
    }
  }
  return findings;
}

}  // namespace gridmark
