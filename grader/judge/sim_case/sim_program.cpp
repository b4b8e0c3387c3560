#include "judge/sim_case/sim_program.h"

#include <algorithm>
#include <utility>

#include "cuda/sim/checks/fault_reporter.h"
#include "cuda/sim/checks/line_counter.h"
#include "cuda/sim/checks/lock_watch.h"
#include "cuda/sim/checks/measured_work.h"
#include "cuda/sim/checks/race_checker.h"
#include "cuda/sim/checks/typical_accesses.h"
#include "judge/case/debug_findings.h"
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
constexpr std::uint64_t kUsualDebugSlowdown = 10;
/// A large case that makes more CUDA calls than this is sampled only that far.
constexpr std::uint64_t kMostSampledCalls = 40000;

/// How many instructions the debug run may take to come to a loop that the optimised run reached in `instructions`.
std::uint64_t limit_for_loop(std::uint64_t instructions, std::uint64_t limit) {
  return std::min(kUsualDebugSlowdown * instructions, limit / 10);
}

/// The optimiser assumes that every loop ends, so it may turn one whose stride is zero into billions of iterations.
/// At the first long block, this stops the run if the debug build, which keeps the loop as written, never ends.
class EndlessLoopCheck : public sim::Observer {
 public:
  using DebugRun = std::function<RunFacts(std::uint64_t executed)>;

  explicit EndlessLoopCheck(DebugRun run_debug) : run_debug_(std::move(run_debug)) {
    set_interest({sim::SharedReads::none, false});
  }

  void on_long_block(std::uint64_t executed) override {
    if (!run_debug_) return;
    const RunFacts debug = std::exchange(run_debug_, nullptr)(executed);
    if (debug.never_ends()) throw Stopped(*debug.stop);
  }

 private:
  DebugRun run_debug_;
};

/// In an integer, poison is -1 or the largest value, which is just what a search or a minimum should start from.
bool may_owe_results_to_poison(const Problem& problem, const RunFacts& facts) {
  if (!facts.is_right()) return false;
  const bool reads_unwritten = has_kind(facts.log.settle(true), FindingKind::uninitialized_read);
  return std::ranges::any_of(problem.arguments, [&](const Argument& array) {
    return array.is_result() && is_integer(array.type) && (reads_unwritten || array.is_on_host());
  });
}

/// How many instructions the debug run may take. 0 if the case needs no debug run.
std::uint64_t debug_limit(const CaseRun& optimised, std::uint64_t instructions, double work_items,
                          std::uint64_t limit) {
  const bool hung = optimised.outcome == Outcome::hung || optimised.oversized_timeout;
  const bool suspect = std::ranges::any_of(optimised.findings, concerns_safety);
  const bool small = instructions <= kFewInstructions || work_items <= kFewWorkItems;
  // The debug run knows the line of an endless loop better, and may show its cause.
  if (std::ranges::any_of(optimised.findings, &Finding::is_proved_hang)) return limit_for_loop(instructions, limit);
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
  /// With `sampling`, the device is a SampledDevice.
  Runner(SimProgram& program, const SimRunOptions& options, std::optional<sim::SampleOptions> sampling = {})
      : CaseRunner(program.assignment_, program.build_, program.image(options).module(),
                   [&program](const CallStack& stack) { return program.lines_.line_of(stack); }),
        options_(options) {
    sim::Image& image = program.image(options);
    const sim::SimOptions card{assignment_.rubric.architecture, options.instruction_limit, options.counts,
                               options.schedule, true};
    if (sampling) {
      sampling->counter = options.counts ? &counter_ : nullptr;
      sampling->log = &facts.log;
      device_ = std::make_unique<sim::SampledDevice>(image, program.resources_, card, std::move(*sampling), output_);
      call_limit_ = std::min(call_limit_, kMostSampledCalls);
      records_ = false;
    } else {
      device_ = std::make_unique<sim::SimDevice>(image, program.resources_, card, output_);
    }
    variant_ = options.variant;
    device_->follow_lines(options.on_line);
    if (!options.on_allocation) return;
    on_call_ = [this](const Message& message) {
      device_->on_allocation = [this, stack = message.header.stack](const std::string& label) {
        options_.on_allocation(label, stack);
      };
    };
  }

  Device& device() override { return *device_; }

  /// Runs the function, and notes what the device has done before any replay adds to that.
  void run_and_measure(const Problem& problem, CaseArrays& arrays, Simulated& out) {
    if (problem.function.allows_benign_races) races_.allow_benign_races();
    run(problem, arrays);
    out.instructions = instructions_;
    if (options_.code == Code::optimised) out.unreached = device_->unreached();
    if (!options_.counts) return;
    std::vector<sim::GivenArray> given;
    out.counts.extra_bytes = device_->peak_bytes();
    for (std::size_t i = 0; i < arrays.arguments().size(); ++i) {
      out.counts.extra_bytes -= arrays.arguments()[i].bytes;
      const Argument& argument = problem.arguments[i];
      if (!argument.is_array()) continue;
      given.push_back({argument.is_on_host() ? 0 : arrays.arguments()[i].base, arrays.arguments()[i].bytes,
                       static_cast<std::uint32_t>(bytes_of(argument.type)), argument.is_filled(),
                       argument.is_result()});
    }
    sim::MeasuredWork work = sim::measure_work(counter_.log(), given);
    out.counts.accesses = accesses_.costliest(work.lines);
    out.counts.lines = std::move(work.lines);
    out.counts.useful = work.useful;
  }

 private:
  void start_watching() override {
    std::vector<sim::Observer*> observers{&faults_, &races_};
    observers.insert(observers.end(), options_.observers.begin(), options_.observers.end());
    if (options_.counts) observers.insert(observers.end(), {&counter_, &accesses_});
    device_->observe(std::move(observers));
  }
  std::string stop_watching() override {
    device_->observe({});
    instructions_ = device_->executed();
    return {};
  }

  const SimRunOptions& options_;
  sim::FaultReporter faults_{facts.log};
  sim::RaceChecker races_{facts.log};
  sim::LineCounter counter_;
  sim::TypicalAccesses accesses_;
  std::unique_ptr<sim::SimDevice> device_;
  std::uint64_t instructions_ = 0;
};

void RunCounts::add_to(CaseRun& run) const {
  run.counters = lines;
  run.useful = useful;
  run.accesses = accesses;
  run.extra_bytes = extra_bytes;
}

SimProgram::SimProgram(const Assignment& assignment, Build build)
    : assignment_(assignment),
      build_(std::move(build)),
      resources_(read_resource_report(read_file(build_.resource_report()))),
      lines_(assignment.toolkit, build_) {}

sim::Image& SimProgram::image(const SimRunOptions& options) {
  const bool is_traced = options.on_line != nullptr;
  const std::tuple key{options.code, options.poison, is_traced};
  if (const auto known = images_.find(key); known != images_.end()) return known->second;
  ptx::LinkedModule module = ptx::link(ptx::parse(read_file(build_.ptx(options.code)), build_.lines()));
  return images_.try_emplace(key, std::move(module), read_file(build_.code()), options.poison, is_traced).first->second;
}

KernelInfo SimProgram::kernel_info(std::size_t index) {
  const ptx::Function& function = image({}).module().functions[index];
  return gridmark::kernel_info(resources_[function.name], function.max_threads);
}

SimProgram::Simulated SimProgram::simulate(const Case& c, const Problem& problem, const Expectation& expectation,
                                           const SimRunOptions& options) {
  Simulated out;
  std::optional<Runner> runner;
  try {
    runner.emplace(*this, options);
    runner->facts.trivial = expectation.is_trivial(problem);
    OracleArrays arrays(runner->device(), assignment_.rubric, c, problem, expectation);
    runner->run_and_measure(problem, arrays, out);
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
  out.facts = std::move(runner->facts);
  return out;
}

SimProgram::Sampled SimProgram::sample(const Case& c, const Problem& problem, const SimRunOptions& options,
                                       sim::SampleOptions sampling) {
  Sampled out;
  try {
    Runner runner(*this, options, std::move(sampling));
    auto& device = dynamic_cast<sim::SampledDevice&>(runner.device());
    SampledArrays arrays(device, assignment_.rubric, c, problem);
    runner.run_and_measure(problem, arrays, out);
    if (!runner.facts.stop && options.on_sampled_return) options.on_sampled_return(arrays);
    out.facts = std::move(runner.facts);
    out.record = device.record();
    out.compared = arrays.compared();
    // Stores of unknown values are made to look harmless, so the warnings about harmless races mean nothing.
    if (device.has_used_unknown()) out.facts.log.drop(FindingKind::race, SeverityRule::warning);
    // Kernels may have printed unknown values as if they were numbers.
    if (device.has_used_unknown() && !out.facts.stop) out.facts.output.clear();
  } catch (const Unsupported& unsupported) {
    out.facts.stop = unsupported_finding(unsupported.what());
  }
  // Right code may well pass a limit of time or of calls at this size.
  if (out.facts.stopped_by(FindingKind::timeout) && !out.record.has_hung)
    out.facts.stop = unsupported_finding("host code with this much work", out.facts.stop->line);
  return out;
}

CaseRun SimProgram::run(const Case& c) {
  const Rubric& rubric = assignment_.rubric;
  const Problem problem(assignment_.lab, assignment_.oracle, c, c.sim_values);
  const Expectation expectation(problem, case_seed(rubric.seed, c.name, 0));
  const std::uint64_t limit = rubric.limits.million_instructions * 1000000;

  WriteTracker writes;
  sim::LockWatch locks;
  Inspection inspection;
  EndlessLoopCheck endless([&](std::uint64_t executed) {
    return simulate(c, problem, expectation, {Code::debug, limit_for_loop(executed, limit)}).facts;
  });
  SimRunOptions options{.instruction_limit = limit, .observers = {&writes, &locks, &endless}, .counts = c.counted};
  options.on_return = [&](CaseRunner& runner, OracleArrays& arrays) {
    // A rubric with one case is that of `gridmark run`, whose user wants to see the pictures.
    const bool is_shown = c.counted || problem.function.is_oracles_start(c.start) || rubric.cases.size() == 1;
    if (is_shown || has_error(decide_outcome(c, Backend::sim, runner.facts).findings))
      inspection = inspect({assignment_, c, arrays, writes}, runner.facts.comparison);
    check_host_work(runner, arrays, problem);
  };
  auto [facts, instructions, counts, unreached] = simulate(c, problem, expectation, options);
  if (may_owe_results_to_poison(problem, facts)) {
    RunFacts on_zeros = simulate(c, problem, expectation, {.instruction_limit = limit, .poison = 0}).facts;
    for (Finding& finding : on_zeros.comparison) {
      finding.message = "if unwritten memory holds zeros, " + finding.message;
      finding.help = "new memory may hold anything: give every element its starting value, or write it, yourself";
    }
    if (has_kind(on_zeros.comparison, FindingKind::wrong_result)) facts.comparison = std::move(on_zeros.comparison);
  }

  CaseRun run = decide_outcome(c, Backend::sim, facts);
  if (const std::uint64_t allowed = debug_limit(run, instructions, problem.function.work_items(c.sim_values), limit)) {
    const RunFacts debug = simulate(c, problem, expectation, {Code::debug, allowed}).facts;
    run = decide_outcome(c, Backend::sim, facts, &debug);
    if (locks.may_lock() && !debug.stop && !has_safety_error(run.findings)) {
      const SimRunOptions reversed{
          .code = Code::debug, .instruction_limit = allowed, .schedule = sim::Schedule::reversed};
      take_races_from_reversed(simulate(c, problem, expectation, reversed).facts.log, run.findings);
    }
  }
  counts.add_to(run);
  run.unreached = unreached;
  add_diagnosis(std::move(inspection), run);
  return run;
}

}  // namespace gridmark
