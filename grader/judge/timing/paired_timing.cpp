#include "judge/timing/paired_timing.h"

#include "evidence/finding_log.h"
#include "judge/case/outcome.h"
#include "lab/sampling.h"

namespace gridmark::gpu {
namespace {

/// Samples take the host far longer than a round takes the card, so replays get a small share of them.
constexpr std::size_t kFewerInReplays = 64;

}  // namespace

PairedTiming::PairedTiming(BenchContext& bench, const Assignment& assignment, const Case& c, DeviceArrays& arrays,
                           std::shared_ptr<Program> reference)
    : problem(assignment.lab, assignment.oracle, arrays.values(), {}),
      bench_(bench),
      assignment_(assignment),
      case_(c),
      case_arrays_(arrays),
      reference_(std::move(reference)) {}

void PairedTiming::stake(Overdue timed, Overdue reference) {
  timed_overdue_ = std::move(timed);
  reference_overdue_ = std::move(reference);
}

void PairedTiming::begin_round() {
  seed_ = case_seed(assignment_.rubric.seed, case_.name, rounds_++);
  case_arrays_.prepare(problem, seed_);
  bench_.watchdog.arm(std::chrono::seconds(assignment_.rubric.limits.gpu_seconds), timed_overdue_);
}

void PairedTiming::attempt(RecordedProgram& timed, CaseRun& run) {
  begin_round();
  const auto by_reference = [this] { return compare(); };
  timed.attempt(assignment_, case_arrays_.arguments(), by_reference, run);
}

PairedTiming::Round PairedTiming::replay(RecordedProgram& timed, const ReplayOptions& options) {
  begin_round();
  const double timed_ms = timed.replay_ms(options);
  std::vector<Finding> findings = compare();
  return {{timed_ms, reference_ms_}, std::move(findings)};
}

std::vector<Finding> PairedTiming::compare() {
  std::vector<Finding> findings = case_arrays_.check_inputs(problem, seed_);
  const std::vector<Finding> wrong = has_reference() ? compare_with_reference() : compare_with_samples();
  case_arrays_.wipe(problem);
  findings.insert(findings.end(), wrong.begin(), wrong.end());
  return findings;
}

std::vector<Finding> PairedTiming::compare_with_samples() const {
  const std::size_t count = sample_count(problem);
  return case_arrays_.compare_samples(problem, assignment_.rubric.tolerance, seed_,
                                      rounds_ == 1 ? count : std::max(count / kFewerInReplays, kFewestSamples));
}

std::vector<Finding> PairedTiming::compare_with_reference() {
  const Tolerance& tolerance = assignment_.rubric.tolerance;
  case_arrays_.set_results_aside();
  run_reference();
  std::vector<Finding> wrong = case_arrays_.compare(problem, tolerance, seed_);
  if (!wrong.empty()) {
    // Before the contender is blamed, the reference must at least agree with itself.
    case_arrays_.set_results_aside();
    run_reference();
    if (!case_arrays_.compare(problem, tolerance, seed_).empty())
      throw ReferenceFailure("gives different results from one run to the next");
  }
  return wrong;
}

void PairedTiming::run_reference() {
  case_arrays_.prepare(problem, seed_);
  bench_.watchdog.arm(std::chrono::seconds(assignment_.rubric.limits.gpu_seconds), reference_overdue_);
  if (!case_arrays_.reference) return record_reference();
  try {
    reference_ms_ = case_arrays_.reference->replay_ms();
  } catch (const Stopped& stopped) {
    throw ReferenceFailure("fails on " + case_.name + ": " + stopped.finding.message);
  }
}

void PairedTiming::record_reference() {
  auto reference = std::make_unique<RecordedProgram>(bench_, reference_);
  const auto inputs_only = [this] { return case_arrays_.check_inputs(problem, seed_); };
  CaseRun run;
  reference->attempt(assignment_, case_arrays_.arguments(), inputs_only, run);
  for (const Finding& finding : run.findings) {
    if (finding.severity != Severity::warning)
      throw ReferenceFailure("fails on " + case_.name + ": " + finding.message);
  }
  if (reference->recording().feeds_back() || !reference->recording().complete())
    throw ReferenceFailure("passes data through the host, so its calls cannot be replayed");
  case_arrays_.reference = std::move(reference);
}

}  // namespace gridmark::gpu
