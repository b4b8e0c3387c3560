// Runs a .cu file on the simulator as a submission would run, but with no lab around it.
#pragma once

#include <memory>
#include <optional>

#include "common/places.h"
#include "cuda/compile/builder.h"
#include "cuda/sim/checks/race_budget.h"
#include "evidence/counters.h"
#include "evidence/finding_log.h"

namespace gridmark::testing {

constexpr int kArchitecture = 80;

enum class Ptx : std::uint8_t { optimised, debug };

struct SimulatedRun {
  std::string output;
  FindingLog log;
  std::optional<Finding> stop;
  LineCounters counters;
  std::uint64_t instructions = 0;

  std::vector<Finding> findings(bool results_right = true) const;
};

struct RunLimits {
  std::uint64_t instructions = 200'000'000;
  std::uint64_t device_memory_mb = 1024, host_memory_mb = 2048, output_mb = 1;
  std::uint64_t calls = 100'000;
  int host_seconds = 20;
  bool isolate = true;
  std::optional<int> cuda_major;  ///< whose error codes to give, if not the toolkit's
  sim::RaceBudget races;
  std::optional<int> card;  ///< the simulated card's architecture, if not the build's
};

/// Throws if the file does not build.
Build build_file(const fs::path& file, const EntryFunction& entry, int architecture = kArchitecture);

class SimulatedProgram {
 public:
  SimulatedProgram(const Build& build, Ptx ptx);
  ~SimulatedProgram();

  /// Calls the entry point with these integers, with every check on.
  SimulatedRun run(const std::vector<std::uint64_t>& integers = {}, const RunLimits& limits = {},
                   std::vector<sim::Observer*> more_observers = {});

 private:
  struct Loaded;
  std::unique_ptr<Loaded> loaded_;
};

}  // namespace gridmark::testing
