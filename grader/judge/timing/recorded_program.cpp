#include "judge/timing/recorded_program.h"

#include "cuda/gpu/device_output.h"
#include "cuda/gpu/kernel_fault.h"
#include "judge/case/case_runner.h"

namespace gridmark::gpu {
namespace {

std::unique_ptr<DeviceOutput> capture_for(const Program& program, std::uint64_t bytes = 0) {
  return program.prints() ? std::make_unique<DeviceOutput>(bytes) : nullptr;
}

}  // namespace

void RecordedProgram::attempt(const Assignment& assignment, const std::vector<MemoryRange>& arguments,
                              const Compare& compare, CaseRun& run) {
  const Program& program = device.program();
  FindingLog log;
  LineFinder lines(assignment.toolkit, program.build());
  PrintedOutput output(assignment.rubric.limits.kept_output_bytes, assignment.rubric.limits.output_mb);
  Attempt attempt(assignment, device, program.module(), arguments, lines, log);

  std::unique_ptr<DeviceOutput> printed = capture_for(program, assignment.rubric.limits.kept_output_bytes);
  const bool returned = attempt.run(program.build(), output);
  device.settle();
  run.output = (output.text() + (printed ? printed->text() : "")).substr(0, assignment.rubric.limits.kept_output_bytes);
  printed.reset();

  attempt.conclude(returned ? compare() : std::vector<Finding>(), run);
  if (run.outcome == Outcome::right) recording_ = attempt.recording();
  // The Session gave it the line of the call that happened to notice.
  for (Finding& finding : run.findings) {
    if (is_kernel_fault(finding)) finding.line = 0;
  }
}

double RecordedProgram::replay_ms(const ReplayOptions& options) {
  const std::unique_ptr<DeviceOutput> dropped = capture_for(device.program());
  device.rewind();
  return device.time(recording_, options);
}

}  // namespace gridmark::gpu
