#include "score/score.h"

#include <algorithm>

#include "judge/diagnose/across_cases.h"
#include "judge/diagnose/one_cause.h"
#include "score/criterion.h"

namespace gridmark {
namespace {

/// The build's errors go first and its warnings last. The first error also quotes a warning, which may be its cause.
void add_build_findings(const std::vector<Finding>& findings, std::vector<Finding>& merged) {
  const auto warning = std::ranges::find(findings, Severity::warning, &Finding::severity);
  merged.insert(merged.begin(), findings.begin(), warning);
  if (warning != findings.end() && has_error(merged))
    merged[0].note = warning->message + (merged[0].note.empty() ? "" : "; " + merged[0].note);
  merged.insert(merged.end(), warning, findings.end());
}

bool shows(const CaseRun* run, const Finding& finding) {
  return run != nullptr &&
         std::ranges::any_of(run->findings, [&](const Finding& own) { return same_cause(own, finding); });
}

std::vector<SeenFinding> with_cases(std::vector<Finding> findings, const Rubric& rubric, const Evidence& evidence) {
  std::vector<SeenFinding> all;
  for (Finding& finding : findings) {
    SeenFinding& seen = all.emplace_back(SeenFinding{std::move(finding)});
    for (const Case& c : rubric.cases) {
      if (shows(evidence.find(c.name, Backend::sim), seen.finding) ||
          shows(evidence.find(c.name, Backend::gpu), seen.finding))
        seen.cases.insert(c.name);
      if (c.name == seen.finding.case_name) seen.function = c.function;
    }
  }
  return all;
}

/// One finding for each cause. It is taken from the smallest case in which it is most severe, preferring visible cases.
std::vector<Finding> merge_findings(const Lab& lab, const Rubric& rubric, const Evidence& evidence, Findings findings) {
  std::vector<Finding> merged;
  for (const Case& c : rubric.cases) {
    const CaseRun* simulated = evidence.find(c.name, Backend::sim);
    for (const Backend backend : {Backend::sim, Backend::gpu}) {
      const CaseRun* run = evidence.find(c.name, backend);
      if (run == nullptr) continue;
      for (Finding finding : run->findings) {
        finding.case_name = c.name;
        const auto known =
            std::ranges::find_if(merged, [&](const Finding& other) { return same_cause(other, finding); });
        if (known == merged.end()) {
          merged.push_back(std::move(finding));
        } else if (std::pair(rank_in(kMostSevereFirst, finding.severity), finding.is_redacted) <
                   std::pair(rank_in(kMostSevereFirst, known->severity), known->is_redacted)) {
          *known = std::move(finding);
        } else if (finding.severity == known->severity &&
                   (run == simulated || (c.large && !shows(simulated, finding)))) {
          ++known->cases;
        }
      }
    }
  }
  diagnose_across_cases(lab, rubric, evidence, merged);
  std::vector<SeenFinding> seen = with_cases(in_fix_order(std::move(merged)), rubric, evidence);
  attribute_causes(evidence.suspects, seen);
  merged = placed(findings == Findings::joined ? one_for_each_cause(std::move(seen)) : findings_in(std::move(seen)),
                  evidence.lines);
  add_build_findings(placed(evidence.build_findings, evidence.lines), merged);
  return merged;
}

void add_run(const CaseRun& run, CaseResult& result) {
  (run.backend == Backend::sim ? result.in_simulator : result.on_gpu) = run.outcome;
  result.trivial = result.trivial || run.trivial;
  result.through_host = result.through_host || run.through_host;
  if (run.backend == Backend::sim) {
    result.counters = run.counters;
    result.useful = run.useful;
    result.accesses = run.accesses;
    result.extra_bytes = run.extra_bytes;
    result.unreached = run.unreached;
    result.sample = run.sample;
    result.fails_in_simulator = has_error(run.findings);
  }
  if (run.timing) result.timing = run.timing;
  if (!run.pictures.empty()) result.pictures = run.pictures;
  if (result.output.empty() || (result.sample && !run.output.empty())) result.output = run.output;
  result.resized_to = run.resized_to;
}

std::vector<Setting> settings_of(const Lab& lab, const Case& c) {
  std::vector<Setting> settings;
  for (std::size_t i = 0; i < c.values.size(); ++i) {
    const Argument& argument = function_of(lab, c).arguments[i];
    if (argument.is_given()) settings.push_back({argument.name, c.values[i], c.sim_values[i]});
  }
  return settings;
}

/// A case's verdict, from the outcomes of its runs. Any error fails it. Otherwise the simulator's outcome counts,
/// unless only the GPU could run the case or the GPU disagrees.
CaseResult score_case(const Lab& lab, const Case& c, const Evidence& evidence, const BackendScope& scope) {
  CaseResult result{.name = c.name, .hidden = c.hidden, .settings = settings_of(lab, c), .start = c.start};
  if (lab.functions.size() > 1) result.function = function_of(lab, c).name;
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
  result.runs_whole = scope.runs(c) || result.on_gpu;
  const bool gpu_alone = (c.large && result.runs_whole) || (result.in_simulator == Outcome::unjudged && result.on_gpu);
  const std::optional<Outcome> first = gpu_alone ? result.on_gpu : result.in_simulator;
  result.right = first == Outcome::right && !is_wrong(result.on_gpu) && result.in_simulator != Outcome::wrong;
  if (error) {
    result.verdict = Verdict::fail;
  } else if (unsupported || (!first && !has_error(evidence.build_findings))) {
    result.verdict = Verdict::unjudged;
  } else if (first == Outcome::too_slow) {
    result.verdict = Verdict::too_slow;
  } else if (result.right || first == Outcome::sampled) {
    result.verdict = Verdict::pass;
  }
  return result;
}

/// Work on the host cannot be shown in a case so small that its data are no more than a count or a flag, or in one
/// whose fixed inputs the host may know without reading them. So a function that did something forbidden fails those
/// too.
void fail_unchecked_host_work(const Lab& lab, const Rubric& rubric, const Evidence& evidence,
                              std::vector<CaseResult>& cases) {
  std::set<std::size_t> functions;
  for (const CaseRun& run : evidence.runs) {
    const auto c = std::ranges::find(rubric.cases, run.name, &Case::name);
    if (c != rubric.cases.end() && has_kind(run.findings, FindingKind::forbidden)) functions.insert(c->function);
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Case& c = rubric.cases[i];
    const bool is_unchecked = cases[i].through_host || function_of(lab, c).is_oracles_start(c.start);
    if (!cases[i].right || !is_unchecked || !functions.contains(c.function)) continue;
    cases[i].right = false;
    cases[i].verdict = Verdict::fail;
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

/// A submission with an error fails even if gridmark cannot run some of its cases. An internal error always leaves it
/// unjudged, since a score would then rest on part of the evidence.
Verdict verdict_of(const Result& result) {
  if (!result.internal_errors.empty()) return Verdict::unjudged;
  if (has_error(result.findings)) return Verdict::fail;
  const bool all_judged = std::ranges::all_of(
      result.cases, [](const CaseResult& c) { return c.verdict == Verdict::pass || c.verdict == Verdict::too_slow; });
  return all_judged ? Verdict::pass : Verdict::unjudged;
}

/// Lists each case as one that was judged, or as a large one that was at most sampled.
void list_cases(const Rubric& rubric, const std::vector<CaseResult>& cases, Result& result) {
  for (std::size_t i = 0; i < cases.size(); ++i) {
    CaseResult c = cases[i];
    if (c.sample && !rubric.cases[i].counted) c.counters.reset();
    if (c.runs_whole || (c.in_simulator && is_one_of(c.verdict, {Verdict::fail, Verdict::unjudged}))) {
      result.cases.push_back(c);
      continue;
    }
    result.cases_not_run.push_back(c.name);
    if (c.sample) result.sampled_cases.push_back(c);
  }
}

/// If technique could not be counted in a large case, a submission with no error is unjudged, and a finding says why.
void note_uncounted(const Criterion& criterion, const std::vector<CaseResult>& cases, const Evidence& evidence,
                    Result& result) {
  for (const std::size_t index : criterion.cases) {
    const CaseResult& c = cases[index];
    if (!c.sample || c.counters || has_kind(result.findings, FindingKind::unsupported)) continue;
    Finding& finding = result.findings.emplace_back(
        unsupported_finding(c.sample->obstacle.empty() ? "the blocks that write the result" : c.sample->obstacle,
                            evidence.find(c.name, Backend::sim)->obstacle_line));
    finding = placed({finding}, evidence.lines)[0];
    finding.case_name = c.name;
    if (result.verdict == Verdict::pass) result.verdict = Verdict::unjudged;
  }
}

}  // namespace

std::vector<Finding> in_fix_order(std::vector<Finding> findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::tuple(rank_in(kMostSevereFirst, finding.severity), rank_in(kFixOrder, finding.kind), -finding.cases);
  });
  return findings;
}

Result score(const Lab& lab, const Rubric& rubric, const Evidence& evidence, Findings findings) {
  Result result{.lab = lab.id,
                .backend = evidence.backend,
                .toolkit = evidence.toolkit,
                .card = evidence.card,
                .findings = merge_findings(lab, rubric, evidence, findings),
                .internal_errors = internal_errors_in(evidence),
                .architecture = rubric.architecture,
                .seed = rubric.seed,
                .tolerance = rubric.tolerance,
                .peaks = evidence.peaks,
                .lines = evidence.lines};
  result.compiler_warnings = attach_warnings(evidence.compiler_warnings, result.findings);
  result.hint_sought = evidence.hint_sought;
  result.hint = evidence.hint;
  const BackendScope scope{evidence.can_time(), evidence.sampled_cases};
  std::vector<CaseResult> cases;
  cases.reserve(rubric.cases.size());
  for (const Case& c : rubric.cases) cases.push_back(score_case(lab, c, evidence, scope));
  fail_unchecked_host_work(lab, rubric, evidence, cases);
  list_cases(rubric, cases, result);
  result.lines_not_checked = evidence.unreached([](const CaseRun& /*run*/) { return true; }).lines;
  result.verdict = verdict_of(result);

  double points = 0, measured = 0, left_out = 0;
  for (const Criterion& criterion : rubric.criteria) {
    const CriterionResult& judged =
        result.criteria.emplace_back(score_criterion(criterion, lab, rubric, evidence, cases));
    points += judged.points;
    if (criterion.stand_in && judged.unjudged_points > 0) note_uncounted(criterion, cases, evidence, result);
    if (criterion.extra) continue;
    if (judged.status != CriterionStatus::not_measured) measured += judged.worth;
    left_out += judged.unjudged_points;
  }
  if (result.verdict == Verdict::unjudged) {
    result.max_score = maximum_score(rubric, scope);
    return result;
  }
  result.max_score = in_hundredths(measured);
  result.unjudged_points = in_hundredths(left_out);
  result.score = in_hundredths(points);
  return result;
}

double maximum_score(const Rubric& rubric, const BackendScope& scope) {
  double points = 0;
  for (const Criterion& criterion : rubric.criteria) {
    if (criterion.extra || (criterion.kind == CriterionKind::speed && !scope.timed)) continue;
    if (criterion.stand_in ||
        std::ranges::any_of(criterion.cases, [&](std::size_t i) { return scope.runs(rubric.cases[i]); }))
      points += criterion.points;
  }
  return in_hundredths(points);
}

}  // namespace gridmark
