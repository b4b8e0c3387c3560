#include "judge/gpu_case/large_case.h"

#include <algorithm>

#include "evidence/finding_log.h"
#include "judge/case/host_work_check.h"
#include "judge/case/outcome.h"
#include "judge/timing/measurement.h"

namespace gridmark::gpu {
namespace {

HostTraffic traffic_for(const Problem& problem) {
  ElementType type{};
  std::uint64_t elements = UINT64_MAX;
  for (std::size_t i = 0; i < problem.values.size(); ++i) {
    if (!problem.lab.arguments[i].is_result() || problem.elements(i) >= elements) continue;
    type = problem.lab.arguments[i].type;
    elements = problem.elements(i);
  }
  return {problem.lab.work, type, elements};
}

/// Random inputs are no case of the rubric's where the case is small, so what goes wrong on them costs only speed.
CaseRun timing_only(CaseRun small, const CaseRun& staged, const Case& c) {
  const auto forbidden = std::ranges::find(staged.findings, FindingKind::forbidden, &Finding::kind);
  if (forbidden != staged.findings.end()) {
    small.findings.push_back(*forbidden);
    small.outcome = Outcome::wrong;
    return small;
  }
  small.through_host = staged.through_host;
  small.timing = staged.timing;
  if (small.timing) return small;
  if (staged.outcome == Outcome::unjudged) return excused(std::move(small), c, staged.findings.back().message);
  return forfeited(std::move(small), c,
                   "on the random inputs that it is timed with, " + staged.findings.back().message);
}

}  // namespace

LargeCase::LargeCase(BenchContext& bench, const Assignment& assignment, const Case& c, DeviceArrays& arrays,
                     std::shared_ptr<Program> reference)
    : bench_(bench), assignment_(assignment), case_(c), paired_(bench, assignment, c, arrays, std::move(reference)) {}

void LargeCase::stake(const CaseRun& run) {
  paired_.stake(submission_overdue(run, case_, assignment_.rubric.limits), reference_overdue(run, case_));
}

CaseRun LargeCase::run(std::shared_ptr<Program> submission, const CaseRun& before) {
  CaseRun run = before;
  const std::string size = assignment_.lab.size_name(paired_.problem.values);
  if (size != assignment_.lab.size_name(case_.values)) run.resized_to = size;
  stake(run);

  HostTraffic traffic = traffic_for(paired_.problem);
  RecordedProgram recorded(bench_, std::move(submission));
  recorded.device.observe(&traffic);
  paired_.attempt(recorded, run);
  recorded.device.observe(nullptr);

  if (run.outcome == Outcome::right) {
    try {
      run.through_host = goes_through_host(recorded, traffic);
      if (run.through_host) {
        run = forfeited(run, case_, "its data passes through the host, so its kernels cannot be timed on their own");
      } else if (!recorded.recording().complete()) {
        run = forfeited(run, case_, "it copies too much to or from the host for its calls to be replayed");
      } else if (case_.timed) {
        stake(case_.large ? run : before);
        run.timing = time(recorded, run);
      }
    } catch (const Stopped& stopped) {
      run.findings.push_back(stopped.finding);
      run.outcome = Outcome::wrong;
    }
  }
  run = forgive_slowness(std::move(run), case_);
  return case_.large ? run : timing_only(before, run, case_);
}

bool LargeCase::goes_through_host(RecordedProgram& recorded, const HostTraffic& traffic) {
  const Recording& recording = recorded.recording();
  const auto replays_right = [&](const ReplayOptions& options) {
    return recording.complete() && results_right(paired_.replay(recorded, options).findings);
  };
  if (recording.feeds_back() && !replays_right({})) {
    if (traffic.computes()) throw Stopped(computed_on_host());
    return true;
  }
  if (assignment_.lab.work == Work::copying && recording.has_copies() && replays_right({.launches = false}) &&
      !replays_right({.copies = false})) {
    throw Stopped({.kind = FindingKind::forbidden,
                   .subject = "copy",
                   .message = "at this size a memory copy gives the whole result, and no kernel does",
                   .help = "move each element in a kernel, at every size"});
  }
  return false;
}

Timing LargeCase::time(RecordedProgram& recorded, CaseRun& run) {
  const auto run_round = [&] {
    PairedTiming::Round round = paired_.replay(recorded);
    for (Finding& finding : round.findings) {
      if (std::ranges::any_of(run.findings, [&](const Finding& known) { return same_cause(known, finding); })) continue;
      finding.message = "when its launches are repeated on fresh inputs, " + finding.message;
      if (finding.kind == FindingKind::wrong_result) {
        finding.help = "the first run was right: look for a race, or for a result that does not come from the inputs";
        throw Stopped(std::move(finding));
      }
      run.findings.push_back(std::move(finding));
    }
    return round.times;
  };
  Timing timing = measure({run_round, [&] { return bench_.contention.present(); },
                           [](std::chrono::milliseconds pause) { std::this_thread::sleep_for(pause); }},
                          paired_.reference_ms());
  if (!paired_.has_reference()) timing.reference = {};
  return timing;
}

std::optional<TimeSample> LargeCase::time_baseline(std::shared_ptr<Program> baseline, const CaseRun& measured) {
  paired_.stake({measured, measured}, {measured, measured});
  try {
    RecordedProgram recorded(bench_, std::move(baseline));
    CaseRun run;
    paired_.attempt(recorded, run);
    if (run.outcome != Outcome::right || !recorded.recording().complete()) return std::nullopt;
    const Timing timing = time(recorded, run);
    return timing.status == TimingStatus::measured ? std::optional(timing.submission) : std::nullopt;
  } catch (const Stopped&) {
    return std::nullopt;
  }
}

}  // namespace gridmark::gpu
