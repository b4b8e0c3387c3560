#include "judge/case/outcome.h"

#include <algorithm>

#include "judge/case/debug_findings.h"

namespace gridmark {
namespace {

/// `gridmark run` can ask for more work than the rubric's limits allow for. Exceeding a limit then proves no hang.
bool is_oversized_timeout(const Case& c, Backend backend, const RunFacts& facts) {
  return c.oversized && (backend == Backend::sim) != c.large && facts.stopped_by(FindingKind::timeout) &&
         !facts.never_ends();
}

/// In the simulator a large case runs only in part, so what cannot be run there is no reason to leave it unjudged.
bool is_sample_cut_short(const Case& c, Backend backend, const RunFacts& facts) {
  return c.large && backend == Backend::sim && facts.stopped_by(FindingKind::unsupported) &&
         facts.internal_error.empty();
}

/// The rules, of which the first that applies decides.
Outcome outcome_of(const Case& c, Backend backend, const RunFacts& facts) {
  using enum FindingKind;
  const bool on_gpu = backend == Backend::gpu;
  if (is_sample_cut_short(c, backend, facts)) return Outcome::sampled;
  if (is_oversized_timeout(c, backend, facts) || !facts.internal_error.empty() || facts.stopped_by(unsupported))
    return Outcome::unjudged;
  if (facts.stopped_by(timeout)) return on_gpu && c.may_be_too_slow() ? Outcome::too_slow : Outcome::hung;
  if (facts.is_right() && c.large && !on_gpu) return Outcome::sampled;
  if (facts.is_right()) {
    const bool replays_right =
        std::ranges::all_of(facts.replays, [](const Finding& f) { return f.kind == input_modified; });
    return replays_right ? Outcome::right : Outcome::wrong;
  }
  // Like a hang, a flood of output or of allocations would only reach its limit again in every later case.
  return !on_gpu && (facts.stopped_by(resource_limit) || facts.memory_limit) ? Outcome::hung : Outcome::wrong;
}

std::vector<Finding> findings_of(const RunFacts& facts, Outcome outcome, bool oversized_timeout) {
  // Some findings are errors only beside wrong results, and an unjudged run has no results.
  const bool failed = !facts.is_right() && !is_one_of(outcome, {Outcome::unjudged, Outcome::sampled});
  std::vector<Finding> findings = facts.log.settle(!failed);
  findings.insert(findings.end(), facts.comparison.begin(), facts.comparison.end());
  const bool stop_is_excused =
      is_one_of(outcome, {Outcome::too_slow, Outcome::sampled}) || oversized_timeout || !facts.internal_error.empty();
  if (facts.stop && !stop_is_excused) findings.push_back(*facts.stop);
  if (failed && facts.memory_limit) findings.push_back(*facts.memory_limit);
  findings.insert(findings.end(), facts.replays.begin(), facts.replays.end());
  if (outcome == Outcome::too_slow) {
    for (Finding& finding : findings) finding.severity = Severity::warning;
  }
  return findings;
}

Finding oversized_finding(const Case& c, const Finding& timeout) {
  Finding finding = unsupported_finding("a case as large as " + c.name + " to its end");
  finding.message += ": " + timeout.message;
  finding.help = "right code can reach the limit too at this size; try a smaller one, or fewer steps";
  return finding;
}

}  // namespace

CaseRun decide_outcome(const Case& c, Backend backend, const RunFacts& facts, const RunFacts* debug) {
  const Outcome outcome = outcome_of(c, backend, facts);
  const bool oversized_timeout = is_oversized_timeout(c, backend, facts);
  CaseRun run{.name = c.name,
              .backend = backend,
              .outcome = outcome,
              .trivial = facts.trivial,
              .through_host = facts.through_host,
              .oversized_timeout = oversized_timeout,
              .findings = findings_of(facts, outcome, oversized_timeout),
              .output = facts.output,
              .internal_error = oversized_timeout ? "" : facts.internal_error};
  if (oversized_timeout) run.findings.push_back(oversized_finding(c, *facts.stop));
  if (debug != nullptr) take_safety_from(*debug, facts, run);
  if (backend == Backend::gpu && c.timed) {
    if (outcome == Outcome::too_slow) run.timing = {TimingStatus::forfeited, facts.stop->message};
    if (!run.internal_error.empty()) run.timing = {TimingStatus::not_measured, run.internal_error};
  }
  return run;
}

CaseRun with_timing_from(CaseRun right, const CaseRun& timed) {
  const auto forbidden = std::ranges::find(timed.findings, FindingKind::forbidden, &Finding::kind);
  if (forbidden != timed.findings.end()) {
    right.findings.push_back(*forbidden);
    right.outcome = Outcome::wrong;
    return right;
  }
  right.through_host = right.through_host || timed.through_host;
  if (timed.timing) {
    right.timing = timed.timing;
  } else if (timed.outcome == Outcome::unjudged) {
    right.timing = {TimingStatus::not_measured, timed.findings.back().message};
  } else {
    right.timing = {TimingStatus::forfeited, "when it is timed, " + timed.findings.back().message};
  }
  return right;
}

std::optional<Outcome> outcome_without_running(const Case& c, const EarlierRuns& earlier) {
  if (earlier.hung) return Outcome::skipped;
  if (c.large && earlier.unsafe) return Outcome::withheld;
  if (c.large && earlier.too_slow) return Outcome::too_slow;
  return std::nullopt;
}

}  // namespace gridmark
