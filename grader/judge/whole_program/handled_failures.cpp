#include "judge/whole_program/handled_failures.h"

#include <algorithm>

namespace gridmark {
namespace {

using Failure = CallLog::Failure;

/// Requests, hints and queries, by how their names start. If one fails, no work is lost, and any call that depends on
/// it fails too.
constexpr std::array<std::string_view, 17> kOptionalCalls{"cudaMalloc",
                                                          "cudaHostAlloc",
                                                          "cudaHostRegister",
                                                          "cudaHostGet",
                                                          "cudaFuncSet",
                                                          "cudaMemPrefetch",
                                                          "cudaMemAdvise",
                                                          "cudaMemRangeGet",
                                                          "cudaPointerGet",
                                                          "cudaStreamAttachMem",
                                                          "cudaStreamSetAttribute",
                                                          "cudaDeviceSet",
                                                          "cudaDeviceGetLimit",
                                                          "cudaDeviceGetAttribute",
                                                          "cudaSetDeviceFlags",
                                                          "cudaDeviceEnablePeerAccess",
                                                          "cudaDeviceDisablePeerAccess"};

/// Programs count their devices by asking until that fails, and many end at once if they need a second one.
bool asks_for_other_device(const Failure& failure) {
  return failure.error == CudaError::invalid_device && !failure.function.starts_with("cudaMemcpy");
}

bool is_optional(const Failure& failure) {
  return asks_for_other_device(failure) ||
         std::ranges::any_of(kOptionalCalls, [&](std::string_view name) { return failure.function.starts_with(name); });
}

/// A program that only reports the failure and ends has not.
bool goes_on(const ProgramFacts& run, const CallStack& place, const Failure& failure) {
  if (failure.has_later_launch) return true;
  return run.exit_status == 0 && (asks_for_other_device(failure) || run.calls.has_succeeded(place));
}

bool handles_failures_on(int line, ProgramSimulator& program, const ProgramFacts& run, const sim::WorkBound& bound) {
  bool has_failure = false, has_launch = false;
  for (const auto& [place, failure] : run.calls.failures()) {
    if (program.line_of(place) != line) continue;
    if (!(failure.is_launch || is_optional(failure)) || !goes_on(run, place, failure)) return false;
    has_launch = has_launch || failure.is_launch;
    has_failure = true;
  }
  if (!has_launch) return has_failure;
  // A program that does the same work when it is told that the launch succeeded does nothing to make up for it.
  const ProgramFacts deceived = program.run({.bound = bound, .checks = false, .line_of_hidden_failure = line});
  return !deceived.calls.has_same_work(run.calls);
}

}  // namespace

void excuse_handled_failures(ProgramSimulator& program, const ProgramFacts& run, const sim::WorkBound& bound,
                             std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    const bool is_failure = finding.kind == FindingKind::launch_error || finding.kind == FindingKind::api_error;
    if (!is_failure || finding.severity != Severity::error || !handles_failures_on(finding.line, program, run, bound))
      continue;
    finding.severity = Severity::warning;
    finding.message += "; the program goes on without it";
  }
}

}  // namespace gridmark
