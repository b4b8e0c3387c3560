#include "common/simulated_program.h"

#include <cstdlib>
#include <stdexcept>

#include "common/toolkit.h"
#include "cuda/compile/line_finder.h"
#include "cuda/server/host_run.h"
#include "cuda/sim/checks/fault_reporter.h"
#include "cuda/sim/checks/line_counter.h"
#include "cuda/sim/checks/race_checker.h"
#include "cuda/sim/sim_device.h"

namespace gridmark::testing {
namespace {

constexpr int kCompileSeconds = 600;

const Builder& builder() {
  static const Builder only(find_toolkit(toolkit_search(), true), cache_folder());
  return only;
}

}  // namespace

std::vector<Finding> SimulatedRun::findings(bool results_right) const {
  std::vector<Finding> all = log.settle(results_right);
  if (stop) all.push_back(*stop);
  return all;
}

Build build_file(const fs::path& file, const EntryFunction& entry, int architecture) {
  const BuildResult result =
      builder().build(read_source(file, file.filename()), {{entry}}, architecture, kCompileSeconds);
  if (const auto* findings = std::get_if<std::vector<Finding>>(&result)) {
    std::string text;
    for (const Finding& finding : *findings)
      text += file.string() + ":" + std::to_string(finding.line) + ": " + finding.message + "\n";
    throw std::runtime_error(text);
  }
  return std::get<Build>(result);
}

struct SimulatedProgram::Loaded {
  Loaded(const Build& build, const fs::path& ptx)
      : architecture(build.architecture),
        program(build.program()),
        image(ptx::parse(read_file(ptx), build.lines()), read_file(build.code())),
        resources(read_resource_report(read_file(build.resource_report()))),
        lines(builder().toolkit(), build) {}

  int architecture;
  fs::path program;
  sim::Image image;
  ResourceTable resources;
  LineFinder lines;
};

SimulatedProgram::SimulatedProgram(const Build& build, Ptx ptx)
    : loaded_(std::make_unique<Loaded>(build, ptx == Ptx::debug ? build.debug_ptx() : build.optimised_ptx())) {}

SimulatedProgram::~SimulatedProgram() = default;

SimulatedRun SimulatedProgram::run(const std::vector<std::uint64_t>& integers, const RunLimits& limits,
                                   std::vector<sim::Observer*> more_observers) {
  SimulatedRun run;
  PrintedOutput output(limits.output_mb << 20, limits.output_mb);
  sim::FaultReporter faults(run.log);
  sim::RaceChecker races(run.log, {}, limits.races);
  sim::LineCounter counter;
  sim::SimDevice device(loaded_->image, loaded_->resources,
                        {limits.card.value_or(loaded_->architecture), limits.instructions}, output);
  more_observers.insert(more_observers.end(), {&faults, &races, &counter});
  device.observe(std::move(more_observers));

  SessionOptions options{.device_memory_mb = limits.device_memory_mb,
                         .call_limit = limits.calls,
                         .cuda_major = limits.cuda_major.value_or(builder().toolkit().nvcc.major()),
                         .locate = [this](const CallStack& stack) { return loaded_->lines.line_of(stack); },
                         .architecture = loaded_->architecture};
  for (const std::uint64_t bits : integers) options.arguments.push_back({bits, 0});
  Session session(device, loaded_->image.module(), options, run.log);
  run.stop = run_host({loaded_->program, limits.host_seconds, limits.host_memory_mb, limits.isolate, limits.isolate},
                      session, output);
  run.output = output.text();
  run.counters = counter.lines();
  run.instructions = device.executed();
  return run;
}

}  // namespace gridmark::testing
