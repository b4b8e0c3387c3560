// Runs a .cu file on the simulator as a submission would run, but with no lab around it.
#pragma once

#include <cstdlib>
#include <stdexcept>

#include "common/places.h"
#include "compile/builder.h"
#include "compile/line_finder.h"
#include "executor/host_run.h"
#include "sim/checks/fault_reporter.h"
#include "sim/checks/line_counter.h"
#include "sim/checks/race_checker.h"
#include "sim/sim_device.h"

namespace gridmark::testing {

constexpr int kArchitecture = 80;

enum class Ptx : std::uint8_t { optimised, debug };

struct SimulatedRun {
  std::string output;
  FindingLog log;
  std::optional<Finding> stop;
  LineCounters counters;
  std::uint64_t instructions = 0;

  std::vector<Finding> findings(bool results_right = true) const {
    std::vector<Finding> all = log.settle(results_right);
    if (stop) all.push_back(*stop);
    return all;
  }
};

struct RunLimits {
  std::uint64_t instructions = 200'000'000;
  std::uint64_t device_memory_mb = 1024, host_memory_mb = 2048, output_mb = 1;
  std::uint64_t calls = 100'000;
  int host_seconds = 20;
};

inline const Builder& shared_builder() {
  const char* path = std::getenv("PATH");
  static const Builder builder(find_toolkit(path == nullptr ? "" : path, runtime_library(), true), cache_folder());
  return builder;
}

/// Throws if the file does not build.
inline Build build_file(const fs::path& file, const EntryPoint& entry) {
  const BuildResult result = shared_builder().build(read_source(file, file.filename()), entry, kArchitecture, 600);
  if (const auto* findings = std::get_if<std::vector<Finding>>(&result)) {
    throw std::runtime_error(file.string() + ":" + std::to_string(findings->front().line) + ": " +
                             findings->front().message);
  }
  return std::get<Build>(result);
}

class SimulatedProgram {
 public:
  SimulatedProgram(const Build& build, Ptx ptx)
      : build_(build),
        image_(ptx::parse(read_file(ptx == Ptx::debug ? build.debug_ptx() : build.optimised_ptx()), build.source_name)),
        resources_(read_resource_report(read_file(build.resource_report()))),
        lines_(shared_builder().toolkit(), build) {}

  /// Calls the entry point with these integers, with every check on.
  SimulatedRun run(const std::vector<std::uint64_t>& integers = {}, const RunLimits& limits = {},
                   std::vector<sim::Observer*> more_observers = {}) {
    SimulatedRun run;
    PrintedOutput output(limits.output_mb << 20, limits.output_mb);
    sim::FaultReporter faults(run.log);
    sim::RaceChecker races(run.log);
    sim::LineCounter counter;
    sim::SimDevice device(image_, resources_, {kArchitecture, limits.instructions}, output);
    more_observers.insert(more_observers.end(), {&faults, &races, &counter});
    device.observe(std::move(more_observers));

    SessionOptions options{.device_memory_mb = limits.device_memory_mb,
                           .call_limit = limits.calls,
                           .cuda_major = shared_builder().toolkit().major(),
                           .locate = [this](const CallStack& stack) { return lines_.line_of(stack); }};
    for (const std::uint64_t bits : integers) options.arguments.push_back({bits, 0});
    Session session(device, image_.module(), options, run.log);
    try {
      run_host({build_.program(), limits.host_seconds, limits.host_memory_mb}, session, output);
    } catch (const Stopped& stopped) {
      run.stop = stopped.finding;
    }
    run.output = output.text();
    run.counters = counter.lines();
    run.instructions = device.executed();
    return run;
  }

 private:
  Build build_;
  sim::Image image_;
  ResourceTable resources_;
  LineFinder lines_;
};

}  // namespace gridmark::testing
