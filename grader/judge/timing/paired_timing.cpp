#include "judge/timing/paired_timing.h"

#include <algorithm>
#include <thread>

#include "judge/timing/stopping_rule.h"
#include "lab/sampling.h"

namespace gridmark::gpu {
namespace {

/// Samples take the host far longer than a round takes the card, so replays get a small share of them.
constexpr std::size_t kFewerInReplays = 64;

/// The arrays as the reference sees them. They are loaded already, and only its inputs can be checked.
class ReferenceArrays : public CaseArrays {
 public:
  ReferenceArrays(const DeviceArrays& arrays, const Problem& problem, std::uint64_t seed)
      : arrays_(arrays), problem_(problem), seed_(seed) {}

  const std::vector<MemoryRange>& arguments() const override { return arrays_.arguments(); }
  void load() override {}
  std::vector<Finding> compare() override { return arrays_.check_inputs(problem_, seed_); }

 private:
  const DeviceArrays& arrays_;
  const Problem& problem_;
  std::uint64_t seed_;
};

/// Adds what is new in a round's findings to the facts. Throws Stopped for a wrong result.
void take_round(std::vector<Finding> round, RunFacts& facts) {
  for (Finding& finding : round) {
    const auto is_same = [&](const Finding& known) { return same_cause(known, finding); };
    if (std::ranges::any_of(facts.comparison, is_same) || std::ranges::any_of(facts.replays, is_same)) continue;
    finding.message = "when its launches are repeated on fresh inputs, " + finding.message;
    if (finding.kind == FindingKind::wrong_result) {
      finding.help = "the first run was right: look for a race, or for a result that does not come from the inputs";
      throw Stopped(std::move(finding));
    }
    facts.replays.push_back(std::move(finding));
  }
}

}  // namespace

PairedTiming::PairedTiming(BenchContext& bench, const Assignment& assignment, const Case& c, DeviceArrays& arrays,
                           std::shared_ptr<Program> reference)
    : problem(assignment.lab, assignment.oracle, c, arrays.values()),
      bench_(bench),
      assignment_(assignment),
      case_(c),
      arrays_(arrays),
      reference_(std::move(reference)) {}

bool PairedTiming::load_others() {
  if (!arrays_.varies() || reference_feeds_back()) return false;
  begin_round(1);
  return true;
}

void PairedTiming::begin_round(int round) {
  seed_ = case_seed(assignment_.rubric.seed, case_.name, round);
  arrays_.prepare(problem, seed_);
  bench_.arm(assignment_.rubric.limits.gpu_seconds, program_overdue);
}

std::vector<Finding> PairedTiming::compare() {
  std::vector<Finding> findings = arrays_.check_inputs(problem, seed_), wrong;
  if (reference_) {
    wrong = compare_with_reference();
  } else {
    const std::size_t count = sample_count(problem);
    wrong = arrays_.compare_samples(problem, assignment_.rubric.tolerance, seed_,
                                    comparisons_ == 0 ? count : std::max(count / kFewerInReplays, kFewestSamples));
  }
  arrays_.wipe(problem);
  ++comparisons_;
  findings.insert(findings.end(), wrong.begin(), wrong.end());
  return findings;
}

std::optional<Timing> PairedTiming::time(GpuRunner& runner) {
  // Code that reads back may rightly take another path in each run, so its replays prove nothing about its results.
  const bool feeds_back = runner.recording.feeds_back();
  is_timing_ = true;
  int round = 0;
  const auto run_round = [&] {
    begin_round(feeds_back || reference_feeds_back() ? 0 : ++round);
    const double program_ms = runner.replay_ms();
    std::vector<Finding> findings = compare();
    if (!feeds_back) take_round(std::move(findings), runner.facts);
    return RoundTimes{program_ms, reference_ms_};
  };
  try {
    Timing timing = measure({run_round, [&] { return bench_.contention.present(); },
                             [](std::chrono::milliseconds pause) { std::this_thread::sleep_for(pause); }},
                            reference_ms_);
    if (!reference_) timing.reference = {};
    return timing;
  } catch (const Stopped& stopped) {
    if (feeds_back)
      return Timing{TimingStatus::not_measured,
                    "its calls depend on what it reads back, and failed when they were repeated"};
    runner.facts.replays.push_back(stopped.finding);
    return std::nullopt;
  }
}

std::vector<Finding> PairedTiming::compare_with_reference() {
  const auto compare_once = [&] {
    arrays_.set_results_aside();
    run_reference();
    return arrays_.compare(problem, assignment_.rubric.tolerance, seed_, !is_timing_);
  };
  std::vector<Finding> wrong = compare_once();
  // Before the program is blamed, the reference must at least agree with itself.
  if (!wrong.empty() && !compare_once().empty())
    throw ReferenceFailure("gives different results from one run to the next");
  return wrong;
}

void PairedTiming::run_reference() {
  arrays_.prepare(problem, seed_);
  bench_.arm(assignment_.rubric.limits.gpu_seconds, reference_overdue);
  if (!arrays_.reference) return record_reference();
  try {
    reference_ms_ = arrays_.reference->replay_ms();
  } catch (const Stopped& stopped) {
    throw ReferenceFailure("fails on " + case_.name + ": " + stopped.finding.message);
  }
}

void PairedTiming::record_reference() {
  auto reference = std::make_unique<GpuRunner>(bench_, assignment_, reference_);
  ReferenceArrays arrays(arrays_, problem, seed_);
  reference->run(problem, arrays);
  require_sound_reference(decide_outcome(case_, Backend::gpu, reference->facts));
  if (!reference->recording.complete())
    throw ReferenceFailure("copies too much to or from the host for its calls to be replayed");
  arrays_.reference = std::move(reference);
}

void require_sound_reference(const CaseRun& run) {
  for (const Finding& finding : run.findings) {
    if (finding.severity != Severity::warning) throw ReferenceFailure("fails on " + run.name + ": " + finding.message);
  }
  if (run.outcome != Outcome::right) throw ReferenceFailure("is too slow on " + run.name);
}

}  // namespace gridmark::gpu
