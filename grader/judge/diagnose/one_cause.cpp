#include "judge/diagnose/one_cause.h"

#include <algorithm>

namespace gridmark {
namespace {

bool shares_line(const Finding& a, const Finding& b) {
  return std::ranges::any_of(std::array{a.line, a.other_line},
                             [&](int line) { return line != 0 && (line == b.line || line == b.other_line); });
}

bool has_same_suspect(const SeenFinding& a, const SeenFinding& b) {
  return a.suspect != nullptr && b.suspect != nullptr && a.suspect->line == b.suspect->line;
}

/// Whether no case shows `later` without `first`.
bool comes_with(const SeenFinding& later, const SeenFinding& first) {
  return std::ranges::includes(first.cases, later.cases);
}

bool overlaps(const SeenFinding& a, const SeenFinding& b) {
  return std::ranges::any_of(a.cases, [&](const std::string& name) { return b.cases.contains(name); });
}

bool repeats(const SeenFinding& later, const SeenFinding& first) {
  using enum FindingKind;
  const Finding &a = first.finding, &b = later.finding;
  if (a.kind != b.kind || a.severity != b.severity || first.function != later.function) return false;
  if (has_same_suspect(later, first)) return true;
  if (!concerns_safety(a) && a.kind != wrong_result) return false;
  // What one read of unwritten memory gives is stored, and read again elsewhere.
  if (a.kind == uninitialized_read && comes_with(later, first)) return true;
  if (a.kind == wrong_result) return later.suspect == nullptr && (comes_with(later, first) || comes_with(first, later));
  if (a.line == b.line && a.other_line == b.other_line) return true;
  const bool is_near = shares_line(a, b) || (!a.subject.empty() && a.subject == b.subject);
  return a.help == b.help ? is_near || later.cases == first.cases
                          : shares_line(a, b) && a.subject == b.subject && later.suspect == nullptr;
}

/// Whether `later` is of a kind that `first` brings about.
bool may_follow(const Finding& later, const Finding& first) {
  using enum FindingKind;
  if (first.severity != Severity::error) return false;
  const bool is_nothing_done = is_one_of(first.kind, {launch_error, api_error});
  switch (later.kind) {
    case wrong_result:
      return later.symptom == Symptom::follows ? first.kind != wrong_result
                                               : concerns_safety(first) && later.symptom != Symptom::border_changed;
    case uninitialized_read: return is_nothing_done || is_one_of(first.kind, {out_of_bounds, barrier_divergence, race});
    case race:
      return first.kind == barrier_divergence || (first.kind == out_of_bounds && first.subject == later.subject);
    case out_of_bounds: return is_nothing_done;
    case input_modified: return first.is_stray_write || first.kind == out_of_bounds;
    default: return false;
  }
}

bool follows(const SeenFinding& later, const SeenFinding& first) {
  if (has_same_suspect(later, first)) return true;
  // A warning about safety is most often a harmless side of the error beside it.
  if (later.finding.severity == Severity::warning && first.finding.severity == Severity::error &&
      concerns_safety(later.finding))
    return (first.suspect != nullptr || shares_line(later.finding, first.finding)) && overlaps(later, first);
  return later.suspect == nullptr && may_follow(later.finding, first.finding) &&
         (later.finding.kind == FindingKind::wrong_result ? overlaps(later, first) : comes_with(later, first));
}

void absorb(const SeenFinding& later, SeenFinding& first) {
  Finding& finding = first.finding;
  first.cases.insert(later.cases.begin(), later.cases.end());
  finding.cases = std::max(finding.cases, static_cast<int>(first.cases.size()));
  for (const int line : {later.finding.line, later.finding.other_line}) {
    if (line != 0 && line != finding.line && line != finding.other_line &&
        std::ranges::count(finding.related, line, &RelatedLine::line) == 0)
      finding.related.push_back({line, "and here"});
  }
}

}  // namespace

std::vector<Finding> findings_in(std::vector<SeenFinding> findings) {
  std::vector<Finding> plain;
  plain.reserve(findings.size());
  for (SeenFinding& seen : findings) plain.push_back(std::move(seen.finding));
  return plain;
}

std::vector<Finding> one_for_each_cause(std::vector<SeenFinding> findings) {
  std::vector<SeenFinding> kept;
  for (SeenFinding& seen : findings) {
    // What is said of a hidden case must not depend on its lines.
    const auto same = std::ranges::find_if(kept, [&](const SeenFinding& first) {
      return !seen.finding.is_redacted && !first.finding.is_redacted && repeats(seen, first);
    });
    if (same != kept.end()) {
      absorb(seen, *same);
    } else {
      kept.push_back(std::move(seen));
    }
  }
  std::vector<Finding> merged;
  for (auto later = kept.begin(); later != kept.end(); ++later) {
    merged.push_back(later->finding);
    merged.back().follows =
        !later->finding.is_redacted &&
        std::any_of(kept.begin(), later, [&](const SeenFinding& first) { return follows(*later, first); });
  }
  return merged;
}

}  // namespace gridmark
