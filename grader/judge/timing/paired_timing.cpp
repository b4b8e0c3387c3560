#include "judge/timing/paired_timing.h"

#include "evidence/finding_log.h"
#include "judge/case/outcome.h"
#include "lab/sampling.h"

namespace gridmark::gpu {
namespace {

/// Samples take the host far longer than a round takes the card, so replays get a small share of them.
constexpr std::size_t kFewerInReplays = 64;

}  // namespace

Duel::Duel(Rig& rig, const Assignment& assignment, const Case& c, Stage& stage, std::shared_ptr<Program> reference)
    : problem(assignment.lab, assignment.oracle, stage.values(), {}),
      rig_(rig),
      assignment_(assignment),
      case_(c),
      stage_(stage),
      reference_(std::move(reference)) {}

void Duel::stake(Overdue contender, Overdue reference) {
  contender_overdue_ = std::move(contender);
  reference_overdue_ = std::move(reference);
}

void Duel::begin_round() {
  seed_ = case_seed(assignment_.rubric.seed, case_.name, rounds_++);
  stage_.prepare(problem, seed_);
  rig_.watchdog.arm(std::chrono::seconds(assignment_.rubric.limits.gpu_seconds), contender_overdue_);
}

void Duel::attempt(Entrant& contender, CaseRun& run) {
  begin_round();
  const auto by_reference = [this] { return judge(); };
  contender.attempt(assignment_, stage_.arguments(), by_reference, run);
}

Duel::Round Duel::replay(Entrant& contender, const ReplayOptions& options) {
  begin_round();
  const double contender_ms = contender.replay_ms(options);
  std::vector<Finding> findings = judge();
  return {{contender_ms, reference_ms_}, std::move(findings)};
}

std::vector<Finding> Duel::judge() {
  std::vector<Finding> findings = stage_.check_inputs(problem, seed_);
  const std::vector<Finding> wrong = has_reference() ? compare_with_reference() : compare_with_samples();
  stage_.wipe(problem);
  findings.insert(findings.end(), wrong.begin(), wrong.end());
  return findings;
}

std::vector<Finding> Duel::compare_with_samples() const {
  const std::size_t count = sample_count(problem);
  return stage_.compare_samples(problem, assignment_.rubric.tolerance, seed_,
                                rounds_ == 1 ? count : std::max(count / kFewerInReplays, kFewestSamples));
}

std::vector<Finding> Duel::compare_with_reference() {
  const Tolerance& tolerance = assignment_.rubric.tolerance;
  stage_.set_results_aside();
  run_reference();
  std::vector<Finding> wrong = stage_.compare(problem, tolerance, seed_);
  if (!wrong.empty()) {
    // Before the contender is blamed, the reference must at least agree with itself.
    stage_.set_results_aside();
    run_reference();
    if (!stage_.compare(problem, tolerance, seed_).empty())
      throw ReferenceFault("gives different results from one run to the next");
  }
  return wrong;
}

void Duel::run_reference() {
  stage_.prepare(problem, seed_);
  rig_.watchdog.arm(std::chrono::seconds(assignment_.rubric.limits.gpu_seconds), reference_overdue_);
  if (!stage_.reference) return record_reference();
  try {
    reference_ms_ = stage_.reference->replay_ms();
  } catch (const Stopped& stopped) {
    throw ReferenceFault("fails on " + case_.name + ": " + stopped.finding.message);
  }
}

void Duel::record_reference() {
  auto reference = std::make_unique<Entrant>(rig_, reference_);
  const auto inputs_only = [this] { return stage_.check_inputs(problem, seed_); };
  CaseRun run;
  reference->attempt(assignment_, stage_.arguments(), inputs_only, run);
  for (const Finding& finding : run.findings) {
    if (finding.severity != Severity::warning) throw ReferenceFault("fails on " + case_.name + ": " + finding.message);
  }
  if (reference->recording().feeds_back() || !reference->recording().complete())
    throw ReferenceFault("passes data through the host, so its calls cannot be replayed");
  stage_.reference = std::move(reference);
}

}  // namespace gridmark::gpu
