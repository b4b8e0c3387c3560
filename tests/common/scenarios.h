// A scenario file is a .cu file of tiny programs, each with the findings that it must give marked on their lines.
// scenario.cuh describes the marks.
#pragma once

#include "common/simulated_program.h"

namespace gridmark::testing {

class ScenarioFile {
 public:
  /// `path` is from the tests folder.
  explicit ScenarioFile(const std::string& path);

  /// Runs every scenario on both kinds of PTX. Returns a line for each missing or extra finding, or wrong result.
  std::string mismatches(const RunLimits& limits = kTightLimits);

  SimulatedRun run(const std::string& name, Ptx ptx, const RunLimits& limits = kTightLimits);
  SimulatedProgram& program(Ptx ptx) { return ptx == Ptx::debug ? debug_ : optimised_; }
  /// The number of the first line that holds `text`.
  int line_with(const std::string& text) const;

  /// Low, so that the scenarios which pass a limit end soon.
  static constexpr RunLimits kTightLimits{
      .instructions = 5'000'000, .device_memory_mb = 64, .host_memory_mb = 512, .calls = 5000, .host_seconds = 2};

 private:
  struct Scenario {
    std::string name;
    int line;        ///< of its SCENARIO
    int first_line;  ///< its kernels stand before it, after the scenario before
    int last_line;
  };
  std::string mismatches(const Scenario& scenario, Ptx ptx, const RunLimits& limits);

  std::vector<std::string> lines_;
  std::vector<Scenario> scenarios_;
  Build build_;
  SimulatedProgram optimised_, debug_;
};

}  // namespace gridmark::testing
