#include "score/score.h"

#include <algorithm>

#include "judge/diagnose/across_cases.h"
#include "score/criterion.h"
#include "score/maximum.h"

namespace gridmark {
namespace {

/// What stops a build comes first. A warning comes last, but the first error points to it, since it may be the cause.
void add_build_findings(const std::vector<Finding>& findings, std::vector<Finding>& merged) {
  const auto warning = std::ranges::find(findings, Severity::warning, &Finding::severity);
  merged.insert(merged.begin(), findings.begin(), warning);
  if (warning != findings.end() && has_error(merged))
    merged[0].note = warning->message + (merged[0].note.empty() ? "" : "; " + merged[0].note);
  merged.insert(merged.end(), warning, findings.end());
}

/// One finding for each cause, from the smallest case in which it is gravest and its message may be shown.
std::vector<Finding> merge_findings(const Lab& lab, const Rubric& rubric, const Evidence& evidence) {
  std::vector<Finding> merged;
  for (const Case& c : rubric.cases) {
    for (const Backend backend : {Backend::sim, Backend::gpu}) {
      const CaseRun* run = evidence.find(c.name, backend);
      if (run == nullptr) continue;
      for (Finding finding : run->findings) {
        finding.case_name = c.name;
        const auto known =
            std::ranges::find_if(merged, [&](const Finding& other) { return same_cause(other, finding); });
        if (known == merged.end()) {
          merged.push_back(std::move(finding));
        } else if (std::pair(finding.severity, finding.message.empty()) <
                   std::pair(known->severity, known->message.empty())) {
          *known = std::move(finding);
        } else if (finding.severity == known->severity && backend == (c.large ? Backend::gpu : Backend::sim)) {
          ++known->cases;
        }
      }
    }
  }
  diagnose_across_cases(lab, rubric, evidence, merged);
  std::ranges::stable_sort(
      merged, {}, [](const Finding& finding) { return std::tuple(finding.severity, finding.kind, -finding.cases); });
  add_build_findings(evidence.build_findings, merged);
  return merged;
}

void add_run(const CaseRun& run, CaseResult& result) {
  (run.backend == Backend::sim ? result.in_simulator : result.on_gpu) = run.outcome;
  result.trivial = result.trivial || run.trivial;
  result.through_host = result.through_host || run.through_host;
  if (run.counters) result.counters = run.counters;
  if (run.timing) result.timing = run.timing;
  if (!run.pictures.empty()) result.pictures = run.pictures;
  if (result.output.empty()) result.output = run.output;
  result.resized_to = run.resized_to;
}

std::vector<Setting> settings_of(const Lab& lab, const Case& c) {
  std::vector<Setting> settings;
  for (std::size_t i = 0; i < c.values.size(); ++i) {
    if (!lab.arguments[i].is_array()) settings.push_back({lab.arguments[i].name, c.values[i], c.sim_values[i]});
  }
  return settings;
}

CaseResult judge_case(const Lab& lab, const Case& c, const Evidence& evidence) {
  CaseResult result{.name = c.name, .hidden = c.hidden, .settings = settings_of(lab, c), .start = c.start};
  bool error = false, unsupported = false;
  for (const Backend backend : {Backend::sim, Backend::gpu}) {
    const CaseRun* run = evidence.find(c.name, backend);
    if (run == nullptr) continue;
    add_run(*run, result);
    error = error || has_error(run->findings);
    unsupported = unsupported || run->outcome == Outcome::unjudged ||
                  std::ranges::count(run->findings, Severity::unjudged, &Finding::severity) > 0;
  }
  result.workload = workload_of(lab, c, result.resized_to);
  const bool gpu_alone = c.large || (result.in_simulator == Outcome::unjudged && result.on_gpu);
  const std::optional<Outcome> first = gpu_alone ? result.on_gpu : result.in_simulator;
  const bool gpu_disagrees = result.on_gpu == Outcome::wrong || result.on_gpu == Outcome::hung;
  result.right = first == Outcome::right && !gpu_disagrees;
  if (error) {
    result.status = Verdict::fail;
  } else if (unsupported || (!first && !has_error(evidence.build_findings))) {
    result.status = Verdict::unjudged;
  } else if (first == Outcome::too_slow) {
    result.status = Verdict::too_slow;
  } else if (result.right) {
    result.status = Verdict::pass;
  }
  return result;
}

/// A replay cannot tell who did the work in a case that starts from fixed values, or in one where moving values through
/// the host is all the work there is. Those share the others' verdict.
void discount_untraced(const Rubric& rubric, const Result& result, std::vector<std::optional<CaseResult>>& cases) {
  if (std::ranges::count(result.findings, FindingKind::forbidden, &Finding::kind) == 0) return;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (!cases[i] || !cases[i]->right || (rubric.cases[i].start.empty() && !cases[i]->through_host)) continue;
    cases[i]->right = false;
    cases[i]->status = Verdict::fail;
  }
}

std::vector<std::string> internal_errors_in(const Evidence& evidence) {
  std::vector<std::string> internal_errors;
  const auto add = [&](const std::string& internal_error) {
    if (!internal_error.empty() && std::ranges::count(internal_errors, internal_error) == 0)
      internal_errors.push_back(internal_error);
  };
  add(evidence.internal_error);
  for (const CaseRun& run : evidence.runs) add(run.internal_error);
  return internal_errors;
}

/// An error outranks a limit of gridmark's, but not a fault of it: that would leave a score from half of the evidence.
Verdict verdict_of(const Result& result) {
  if (!result.internal_errors.empty()) return Verdict::unjudged;
  if (has_error(result.findings)) return Verdict::fail;
  const bool all_judged = std::ranges::all_of(
      result.cases, [](const CaseResult& c) { return c.status == Verdict::pass || c.status == Verdict::too_slow; });
  return all_judged ? Verdict::pass : Verdict::unjudged;
}

}  // namespace

Result score(const Lab& lab, const Rubric& rubric, const Evidence& evidence) {
  Result result{.lab = lab.id,
                .backend = evidence.backend,
                .toolkit = evidence.toolkit,
                .card = evidence.card,
                .findings = merge_findings(lab, rubric, evidence),
                .internal_errors = internal_errors_in(evidence),
                .architecture = rubric.architecture,
                .seed = rubric.seed,
                .tolerance = rubric.tolerance,
                .peaks = evidence.peaks};
  const BackendScope scope{speed_obstacle(evidence).empty(), evidence.sampled_cases};
  std::vector<std::optional<CaseResult>> cases;
  for (const Case& c : rubric.cases) {
    const bool counts = scope.runs(c) || evidence.find(c.name, Backend::gpu) != nullptr;
    cases.push_back(counts ? std::optional(judge_case(lab, c, evidence)) : std::nullopt);
    if (!cases.back()) result.cases_not_run.push_back(c.name);
  }
  discount_untraced(rubric, result, cases);
  for (const std::optional<CaseResult>& c : cases) {
    if (c) result.cases.push_back(*c);
  }
  result.verdict = verdict_of(result);

  double points = 0, at_stake = 0, left_out = 0;
  for (const Criterion& criterion : rubric.criteria) {
    const CriterionResult& judged =
        result.criteria.emplace_back(judge_criterion(criterion, lab, rubric, evidence, cases));
    points += judged.points;
    if (criterion.extra) continue;
    if (judged.status != CriterionStatus::not_measured) at_stake += judged.worth;
    left_out += judged.unjudged_points;
  }
  if (result.verdict == Verdict::unjudged) {
    result.max_score = maximum_score(rubric, scope);
    return result;
  }
  result.max_score = in_hundredths(at_stake);
  result.unjudged_points = in_hundredths(left_out);
  result.score = in_hundredths(points);
  return result;
}

}  // namespace gridmark
