#pragma once

#include <map>

#include "judge/case/case_arrays.h"
#include "judge/timing/recorded_program.h"

namespace gridmark::gpu {

/// Runs the cases that are compared with the oracle. Its answers are kept, on the host, for the next submission.
class SmallCases {
 public:
  explicit SmallCases(BenchContext& bench) : bench_(bench) {}

  /// Without timing. The watchdog must be armed.
  CaseRun run(const Assignment& assignment, std::shared_ptr<Program> program, const Case& c);

 private:
  using Key = std::tuple<const oracle::Oracle*, Values, std::string, std::uint64_t>;
  /// Keeps the oracle loaded, so that its address stays its own.
  struct Known {
    OracleLibrary oracle;
    Expectation expectation;
  };

  const Expectation& expectation(const Assignment& assignment, const Problem& problem, std::uint64_t seed);

  BenchContext& bench_;
  std::map<Key, Known> known_;
  std::uint64_t known_bytes_ = 0;
};

}  // namespace gridmark::gpu
