#include "judge/sim_case/sim_program.h"

#include <algorithm>

#include "cuda/sim/checks/fault_reporter.h"
#include "cuda/sim/checks/line_counter.h"
#include "cuda/sim/checks/race_checker.h"
#include "cuda/sim/sim_device.h"
#include "judge/case/host_work_check.h"
#include "judge/sim_case/inspection.h"
#include "support/errors.h"

namespace gridmark {
namespace {

/// Unoptimised code costs about ten times as much. So it runs only on a case that is small by one of these two
/// measures, or to confirm a finding of the optimised run.
constexpr std::uint64_t kFewInstructions = 150000;
constexpr double kFewWorkItems = 4096;
/// To confirm a finding, the debug run may take kMostDebugSlowdown times the optimised run's instructions, but at most
/// kMostDebugLimits times the rubric's limit.
constexpr std::uint64_t kMostDebugSlowdown = 40, kMostDebugLimits = 10;

/// How many instructions the debug run may take. 0 if the case needs no debug run.
std::uint64_t debug_limit(const CaseRun& optimised, std::uint64_t instructions, double work_items,
                          std::uint64_t limit) {
  const bool hung = optimised.outcome == Outcome::hung || optimised.oversized_timeout;
  const bool suspect = std::ranges::any_of(optimised.findings, concerns_safety);
  const bool small = instructions <= kFewInstructions || work_items <= kFewWorkItems;
  if (!suspect && (!small || (hung && instructions < limit))) return 0;
  // A hang would only use up the limit a second time.
  if (hung) return limit / 10;
  const bool needs_proof = std::ranges::any_of(
      optimised.findings, [](const Finding& finding) { return concerns_safety(finding) && !finding.is_stray_write; });
  return needs_proof ? std::clamp(kMostDebugSlowdown * instructions, limit, kMostDebugLimits * limit) : limit;
}

}  // namespace

/// The simulator's side of a run. Each observer that reports findings is a member, and is listed in `start_watching`.
class SimProgram::Runner : public CaseRunner {
 public:
  Runner(SimProgram& program, const SimRunOptions& options)
      : CaseRunner(program.assignment_, program.build_, program.image(options.code).module(),
                   [&program](const CallStack& stack) { return program.lines_.line_of(stack); }),
        options_(options),
        device_(program.image(options.code), program.resources_,
                {assignment_.rubric.architecture, options.instruction_limit}, output_) {
    device_.follow_lines(options.on_line);
  }

  std::uint64_t instructions = 0;

  Device& device() override { return device_; }

 private:
  void start_watching() override {
    std::vector<sim::Observer*> observers{&faults_, &races_};
    observers.insert(observers.end(), options_.observers.begin(), options_.observers.end());
    device_.observe(std::move(observers));
  }
  std::string stop_watching() override {
    device_.observe({});
    instructions = device_.executed();
    return {};
  }

  const SimRunOptions& options_;
  sim::FaultReporter faults_{facts.log};
  sim::RaceChecker races_{facts.log};
  sim::SimDevice device_;
};

SimProgram::SimProgram(const Assignment& assignment, Build build)
    : assignment_(assignment),
      build_(std::move(build)),
      resources_(read_resource_report(read_file(build_.resource_report()))),
      lines_(assignment.toolkit, build_) {}

sim::Image& SimProgram::image(Code code) {
  std::optional<sim::Image>& image = code == Code::debug ? debug_ : optimised_;
  if (!image) {
    image.emplace(
        ptx::parse(read_file(code == Code::debug ? build_.debug_ptx() : build_.optimised_ptx()), build_.source_name));
  }
  return *image;
}

SimProgram::Simulated SimProgram::simulate(const Case& c, const Problem& problem, const Expectation& expectation,
                                           const SimRunOptions& options) {
  std::optional<Runner> runner;
  try {
    runner.emplace(*this, options);
    runner->facts.trivial = expectation.is_trivial(assignment_.lab);
    OracleArrays arrays(runner->device(), assignment_.rubric, c, problem, expectation);
    runner->run(arrays);
    if (!runner->facts.stop && options.on_return) options.on_return(*runner, arrays);
  } catch (const Unsupported& unsupported) {
    if (!runner) return {{.stop = unsupported_finding(unsupported.what())}};
    runner->facts.stop = unsupported_finding(unsupported.what());
  } catch (const Stopped& stopped) {
    if (!runner) throw;
    // Loading and reading back the arrays count as work too, but passing the limit there is not the student's doing.
    runner->facts.stop = stopped.finding;
    runner->facts.internal_error = stopped.what();
  }
  return {std::move(runner->facts), runner->instructions};
}

CaseRun SimProgram::run(const Case& c) {
  const Rubric& rubric = assignment_.rubric;
  const Problem problem(assignment_.lab, assignment_.oracle, c.sim_values, c.start);
  const Expectation expectation(problem, case_seed(rubric.seed, c.name, 0));
  const std::uint64_t limit = rubric.limits.million_instructions * 1000000;

  sim::LineCounter counter;
  WriteTracker writes;
  Inspection inspection;
  SimRunOptions options{.instruction_limit = limit, .observers = {&writes}};
  if (c.counted) options.observers.push_back(&counter);
  options.on_return = [&](CaseRunner& runner, OracleArrays& arrays) {
    // A rubric with one case is that of `gridmark run`, whose user wants to see the pictures.
    const bool is_shown = c.counted || !c.start.empty() || rubric.cases.size() == 1;
    if (is_shown || has_error(decide_outcome(c, Backend::sim, runner.facts).findings))
      inspection = inspect({assignment_, arrays, writes}, runner.facts.comparison);
    check_host_work(runner, arrays, problem);
  };
  const auto [facts, instructions] = simulate(c, problem, expectation, options);

  CaseRun run = decide_outcome(c, Backend::sim, facts);
  if (const std::uint64_t allowed = debug_limit(run, instructions, assignment_.lab.work_items(c.sim_values), limit)) {
    const RunFacts debug = simulate(c, problem, expectation, {Code::debug, allowed}).facts;
    run = decide_outcome(c, Backend::sim, facts, &debug);
  }
  if (c.counted) run.counters = counter.lines();
  add_diagnosis(std::move(inspection), run);
  return run;
}

}  // namespace gridmark
