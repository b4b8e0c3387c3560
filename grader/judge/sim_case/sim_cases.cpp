#include "judge/sim_case/sim_cases.h"

#include <algorithm>

#include "cuda/sim/checks/fault_reporter.h"
#include "cuda/sim/checks/line_counter.h"
#include "cuda/sim/checks/race_checker.h"
#include "cuda/sim/sim_device.h"
#include "judge/case/case_runner.h"
#include "judge/case/host_work_check.h"
#include "judge/sim_case/debug_findings.h"
#include "judge/sim_case/inspection.h"
#include "support/errors.h"

namespace gridmark {
namespace {

/// Unoptimised code costs about ten times as much, so it runs only where a case is small by one of these measures, or
/// where the optimised code showed something.
constexpr std::uint64_t kFewInstructions = 150000;
constexpr double kFewWorkItems = 4096;

}  // namespace

SimCases::SimCases(const Assignment& assignment, Build build)
    : assignment_(assignment),
      build_(std::move(build)),
      resources_(read_resource_report(read_file(build_.resource_report()))),
      lines_(assignment.toolkit, build_) {}

sim::Image& SimCases::image(Code code) {
  std::optional<sim::Image>& image = code == Code::debug ? debug_ : optimised_;
  if (!image) {
    image.emplace(
        ptx::parse(read_file(code == Code::debug ? build_.debug_ptx() : build_.optimised_ptx()), build_.source_name));
  }
  return *image;
}

SimCases::Pass SimCases::run_pass(Code code, const Case& c, const Problem& problem, const Expectation& expectation,
                                  std::uint64_t instruction_limit) {
  const Rubric& rubric = assignment_.rubric;
  PrintedOutput output(rubric.limits.kept_output_bytes, rubric.limits.output_mb);
  FindingLog log;
  sim::FaultReporter faults(log);
  sim::RaceChecker races(log);
  sim::LineCounter counter;
  const bool counts = c.counted && code == Code::optimised;
  std::vector<sim::Observer*> observers{&faults, &races};
  if (counts) observers.push_back(&counter);
  WriteTracker writes;
  if (code == Code::optimised) observers.push_back(&writes);

  sim::SimDevice device(image(code), resources_, {rubric.architecture, instruction_limit}, output);
  CaseArrays arrays(device, problem);
  arrays.load(expectation.starting);
  Attempt attempt(assignment_, device, image(code).module(), arrays.arguments(), lines_, log);
  device.observe(observers);
  const bool returned = attempt.run(build_, output);
  device.observe({});

  Pass pass{{.name = c.name, .output = output.text()}, device.executed()};
  attempt.conclude(returned ? arrays.compare(expectation, rubric.tolerance) : std::vector<Finding>(), pass.run);
  if (counts) pass.run.counters = counter.lines();
  // A lone case is one that someone asked to see.
  const bool worth_a_look = has_error(pass.run.findings) || c.counted || !c.start.empty() || rubric.cases.size() == 1;
  if (code == Code::optimised && returned && worth_a_look)
    inspect({assignment_, problem, expectation, arrays, writes}, pass.run);
  if (code == Code::optimised && pass.run.outcome == Outcome::right) {
    const Provenance provenance = trace_provenance(problem, rubric.tolerance, case_seed(rubric.seed, c.name, 1),
                                                   attempt.recording(), device, arrays);
    pass.run.through_host = provenance.through_host;
    if (provenance.forbidden) {
      pass.run.findings.push_back(*provenance.forbidden);
      pass.run.outcome = Outcome::wrong;
    }
  }
  return pass;
}

CaseRun SimCases::run(const Case& c) {
  const Problem problem(assignment_.lab, assignment_.oracle, c.sim_values, c.start);
  const Expectation expectation(problem, case_seed(assignment_.rubric.seed, c.name, 0));
  const std::uint64_t limit = assignment_.rubric.limits.million_instructions * 1000000;
  try {
    auto [run, executed] = run_pass(Code::optimised, c, problem, expectation, limit);
    run.trivial = expectation.is_trivial(assignment_.lab);
    // Like a hang, a flood of output would only reach its limit again, here and in every later case.
    if (std::ranges::count(run.findings, FindingKind::resource_limit, &Finding::kind) > 0) run.outcome = Outcome::hung;
    if (run.outcome == Outcome::hung && executed < limit && std::ranges::none_of(run.findings, concerns_safety))
      return run;
    if (executed <= kFewInstructions || assignment_.lab.work_items(c.sim_values) <= kFewWorkItems ||
        std::ranges::any_of(run.findings, concerns_safety)) {
      // A hang should not cost the limit twice.
      const std::uint64_t budget = run.outcome == Outcome::hung ? limit / 10 : limit;
      take_safety_from(run_pass(Code::debug, c, problem, expectation, budget).run, run);
    }
    conclude_diagnosis(run);
    return run;
  } catch (const Unsupported& unsupported) {
    return {.name = c.name, .outcome = Outcome::unjudged, .findings = {unsupported_finding(unsupported.what())}};
  }
}

}  // namespace gridmark
