#include <algorithm>
#include <atomic>

#include "cuda/compile/tool_lines.h"
#include "cuda/compile/warnings.h"
#include "judge/case/outcome.h"
#include "judge/diagnose/across_cases.h"
#include "judge/diagnose/attribution.h"
#include "judge/submission/judge.h"
#include "support/errors.h"
#include "support/parallel.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Whether running the case again could show nothing new.
bool is_settled(const CaseRun& run) {
  const bool unmeasured = run.timing && run.timing->status == TimingStatus::not_measured;
  return !unmeasured && !is_one_of(run.outcome, {Outcome::skipped, Outcome::unjudged, Outcome::withheld});
}

bool has_hung(const CaseRun& run) { return run.outcome == Outcome::hung; }

bool was_timed(const CaseRun& run) { return run.timing && run.timing->status == TimingStatus::measured; }

void fill_in(CaseRun& pending, CaseRun done) {
  done.conditions = std::move(pending.conditions);
  pending = std::move(done);
}

/// What gridmark cannot run may be no one call but the whole of a case. That is put on the line of the lab's function.
void place_unsupported(int function_line, Evidence& evidence) {
  const auto place = [&](std::vector<Finding>& findings) {
    for (Finding& finding : findings) {
      if (finding.kind == FindingKind::unsupported && finding.line == 0) finding.line = function_line;
    }
  };
  place(evidence.build_findings);
  for (CaseRun& run : evidence.runs) {
    place(run.findings);
    if (run.sample && run.obstacle_line == 0) run.obstacle_line = function_line;
  }
}

}  // namespace

/// Takes one submission through its cases: the small and then the large ones in the simulator, and then all that are
/// fit to run on the GPU. It reuses stored runs that still hold.
class Judge::CaseSchedule {
 public:
  CaseSchedule(const Judge& judge, const Source& source, const JudgeOptions& options);

  Evidence run();

 private:
  /// A blank run of the case, with the digest of all that the run will depend on.
  CaseRun pending(const Case& c, Backend backend) const;
  /// Replaces a pending run with the stored run of its case, if that has the same digest and is settled.
  bool reuse(CaseRun& run) const;
  WorkRequest request(Task task, gpu::CaseBuilds builds) const;
  static void run_in_worker(Worker& worker, WorkRequest request, const Case& c, CaseRun& run);

  /// False if the submission does not build.
  bool simulate();
  /// Runs these cases in the simulator, several at once, until one hangs.
  void simulate_all(const WorkRequest& each, const std::vector<std::size_t>& due);
  void run_on_gpu();
  void find_causes();
  /// The smallest visible case that has a wrong result, if no case has another error. Else null.
  const Case* plainly_wrong_case() const;
  /// The card's peak rates, if anything was timed. If every time was reused, the stored rates are reused with them.
  std::optional<Peaks> peaks() const;

  const Judge& judge_;
  const Source& source_;
  const JudgeOptions& options_;
  Evidence evidence_;
  const Evidence* stored_ = nullptr;
  std::optional<Build> simulated_build_;  ///< nothing if every run was reused
  bool timed_afresh_ = false;
  std::atomic<std::size_t> simulated_ = 0;
  std::size_t to_simulate_ = 0;
};

Judge::CaseSchedule::CaseSchedule(const Judge& judge, const Source& source, const JudgeOptions& options)
    : judge_(judge), source_(source), options_(options), evidence_(judge.blank_evidence()) {
  const std::string settings =
      std::to_string(judge.rubric.architecture) + " " + std::to_string(judge.rubric.limits.compile_seconds);
  evidence_.conditions = digest(
      {options.engine, judge.backends_.builder.toolkit().identity, judge.lab_digest_, settings, digest_of(source)});
  evidence_.lines = line_table_of(source);
  if (options.stored != nullptr && options.stored->conditions == evidence_.conditions) stored_ = options.stored;
}

Evidence Judge::CaseSchedule::run() {
  if (stored_ != nullptr && has_error(stored_->build_findings)) {
    evidence_.build_findings = stored_->build_findings;
  } else {
    if (simulate() && options_.scope == JudgeScope::everything && judge_.backends_.card()) {
      run_on_gpu();
      evidence_.peaks = peaks();
    }
    std::ranges::copy(swallowed_lines(source_), std::back_inserter(evidence_.build_findings));
    place_unsupported(line_naming(judge_.lab.functions.front().name + "(", source_), evidence_);
    find_causes();
    keep_telling_pictures(judge_.rubric, evidence_);
  }
  if (has_error(evidence_.build_findings) && !options_.build_doubt.empty())
    evidence_.internal_error = options_.build_doubt;
  return std::move(evidence_);
}

CaseRun Judge::CaseSchedule::pending(const Case& c, Backend backend) const {
  std::string conditions = fingerprint(judge_.rubric, c);
  if (backend == Backend::gpu) conditions = digest({conditions, evidence_.card, judge_.solutions_digest_});
  return {.name = c.name, .backend = backend, .conditions = std::move(conditions)};
}

bool Judge::CaseSchedule::reuse(CaseRun& run) const {
  const CaseRun* known = stored_ != nullptr ? stored_->find(run.name, run.backend) : nullptr;
  if (known == nullptr || known->conditions != run.conditions || !is_settled(*known)) return false;
  run = *known;
  return true;
}

WorkRequest Judge::CaseSchedule::request(Task task, gpu::CaseBuilds builds) const {
  return {task,
          EncodedAssignment::of(
              {judge_.lab.folder, judge_.oracle_.get(), judge_.rubric, judge_.backends_.builder.toolkit()}),
          std::move(builds)};
}

void Judge::CaseSchedule::run_in_worker(Worker& worker, WorkRequest request, const Case& c, CaseRun& run) {
  request.c = c;
  WorkReply reply = worker.ask(request);
  // On a GPU, such an error means that the card has gone missing. That leaves this case unjudged, and grading goes on.
  if (reply.setup_error && request.task == Task::simulate) throw SetupError(reply.internal_error);
  if (!reply.internal_error.empty())
    reply.run = decide_outcome(c, run.backend, {.internal_error = reply.internal_error});
  fill_in(run, std::move(reply.run));
}

void Judge::CaseSchedule::simulate_all(const WorkRequest& each, const std::vector<std::size_t>& due) {
  std::atomic<std::size_t> next = 0;
  parallel_for(std::min<std::size_t>(options_.threads, due.size()), options_.threads, [&](std::size_t /*lane*/) {
    const std::shared_ptr<Worker> worker = judge_.backends_.simulators.lease();
    for (std::size_t turn = next++; turn < due.size(); turn = next++) {
      CaseRun& run = evidence_.runs[due[turn]];
      run_in_worker(*worker, each, judge_.rubric.cases[due[turn]], run);
      if (has_hung(run) || (options_.scope == JudgeScope::trial && has_error(run.findings))) next = due.size();
      options_.progress("simulating", ++simulated_, to_simulate_);
    }
  });
}

bool Judge::CaseSchedule::simulate() {
  // A case and its run in the simulator have the same index.
  const std::vector<Case>& cases = judge_.rubric.cases;
  std::vector<CaseRun>& runs = evidence_.runs;
  std::vector<std::size_t> small, large;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const bool after_hang = std::ranges::any_of(runs, has_hung);
    if (!reuse(runs.emplace_back(pending(cases[i], Backend::sim))) && !after_hang &&
        (options_.scope == JudgeScope::everything || !cases[i].hidden))
      (cases[i].large ? large : small).push_back(i);
  }
  to_simulate_ = small.size() + large.size();
  if (stored_ != nullptr) evidence_.compiler_warnings = stored_->compiler_warnings;
  if (stored_ != nullptr && stored_->hint && to_simulate_ == 0) {
    evidence_.hint_sought = true;
    evidence_.hint = stored_->hint;
  }
  if (to_simulate_ > 0) {
    options_.progress("compiling", 0, 0);
    BuildResult built = judge_.build(source_, judge_.rubric.architecture);
    if (auto* findings = std::get_if<std::vector<Finding>>(&built)) {
      evidence_.build_findings = std::move(*findings);
      runs.clear();
      return false;
    }
    evidence_.compiler_warnings = compiler_warnings(read_file(std::get<Build>(built).warnings()), source_);
    simulated_build_ = std::get<Build>(built);
    WorkRequest each = request(Task::simulate, {std::get<Build>(built)});
    simulate_all(each, small);
    each.unchecked = evidence_.unreached([](const CaseRun& run) { return !run.sample; });
    const bool is_refuted =
        options_.scope == JudgeScope::trial && std::ranges::any_of(runs, has_error, &CaseRun::findings);
    if (std::ranges::none_of(runs, has_hung) && !is_refuted) simulate_all(each, large);
    if (!each.builds.submission.is_intact())
      throw std::runtime_error("the build cache was changed while the submission ran");
  }
  // The cases after a hang are skipped, since each would wait for its limit too. Those that other threads had already
  // run are dropped as well, so that the grade does not depend on the number of cores.
  const std::size_t first_hang = std::ranges::find_if(runs, has_hung) - runs.begin();
  for (std::size_t i = first_hang + 1; i < runs.size(); ++i) runs[i] = pending(cases[i], Backend::sim);
  return true;
}

void Judge::CaseSchedule::run_on_gpu() {
  const std::vector<Case>& cases = judge_.rubric.cases;
  std::optional<WorkRequest> each;
  std::shared_ptr<Worker> worker;
  EarlierRuns earlier{.hung = std::ranges::any_of(evidence_.runs, has_hung),
                      .unsafe = std::ranges::any_of(evidence_.runs, has_safety_error, &CaseRun::findings)};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Case& c = cases[i];
    const CaseRun* simulated = evidence_.find(c.name, Backend::sim);
    // A small case with an error in the simulator does not run on the GPU, where a race would make the grade depend on
    // chance.
    if (!c.large && (earlier.hung || simulated->oversized_timeout || has_error(simulated->findings))) continue;
    if (c.large && !judge_.can_judge_large(c)) continue;
    CaseRun& run = evidence_.runs.emplace_back(pending(c, Backend::gpu));
    if (const std::optional<Outcome> outcome = outcome_without_running(c, earlier)) {
      run.outcome = *outcome;
      continue;
    }
    if (!reuse(run)) {
      if (!each) {
        const BuildResult built = judge_.build_for_card(source_);
        if (const auto* findings = std::get_if<std::vector<Finding>>(&built)) {
          const Finding& first = findings->front();
          const Finding stop =
              unsupported_finding("this file on the " + evidence_.card + ": " + first.message, first.line);
          return fill_in(run, decide_outcome(c, Backend::gpu, {.stop = stop}));
        }
        each = request(Task::run_on_gpu, {std::get<Build>(built), judge_.reference_.get(), judge_.baseline_.get()});
        worker = judge_.backends_.gpu.lease();
      }
      options_.progress(c.timed ? "timing on the GPU" : "running on the GPU", i, cases.size());
      run_in_worker(*worker, *each, c, run);
      timed_afresh_ = timed_afresh_ || was_timed(run);
    }
    earlier.hung = has_hung(run);
    earlier.too_slow = earlier.too_slow || (c.large && run.outcome == Outcome::too_slow);
  }
}

const Case* Judge::CaseSchedule::plainly_wrong_case() const {
  const Case* smallest = nullptr;
  for (const Case& c : judge_.rubric.cases) {
    for (const Finding& finding : evidence_.find(c.name, Backend::sim)->findings) {
      if (finding.severity != Severity::error || c.hidden) continue;
      if (finding.kind != FindingKind::wrong_result) return nullptr;
      if (smallest == nullptr && !c.large && c.start.empty()) smallest = &c;
    }
  }
  return smallest;
}

void Judge::CaseSchedule::find_causes() {
  if (options_.scope == JudgeScope::trial || std::ranges::none_of(evidence_.runs, has_error, &CaseRun::findings))
    return;
  if (!simulated_build_ && stored_ != nullptr) {
    evidence_.suspects = stored_->suspects;
    return;
  }
  // Causes are only advice, so a worker that fails to find them costs nothing else.
  const std::shared_ptr<Worker> worker = judge_.backends_.simulators.lease();
  WorkRequest reading = request(Task::find_suspects, {});
  reading.source = source_;
  evidence_.suspects = worker->ask(reading).suspects;
  const auto explains_any = [](const Suspect& suspect) {
    return suspect.symptoms.empty() && !suspect.companion &&
           std::ranges::count(suspect.kinds, FindingKind::wrong_result) > 0;
  };
  const Case* c = plainly_wrong_case();
  if (c == nullptr || !options_.probes_inputs || !simulated_build_ ||
      std::ranges::any_of(evidence_.suspects, explains_any))
    return;
  WorkRequest probe = request(Task::describe_influence, {*simulated_build_});
  probe.c = *c;
  if (std::string influence = worker->ask(probe).influence; !influence.empty())
    evidence_.suspects.push_back(suspect_of_influence(std::move(influence), c->function));
}

std::optional<Peaks> Judge::CaseSchedule::peaks() const {
  if (timed_afresh_) return judge_.backends_.peaks();
  return std::ranges::any_of(evidence_.runs, was_timed) ? stored_->peaks : std::nullopt;
}

Evidence Judge::gather_evidence(const Source& source, const JudgeOptions& options) const {
  try {
    return CaseSchedule(*this, source, options).run();
  } catch (const SetupError&) {
    throw;
  } catch (const std::exception& internal_error) {
    return give_up(internal_error.what());
  }
}

}  // namespace gridmark
