#include "judge/timing/gpu_runner.h"

#include <utility>

#include "cuda/compile/line_finder.h"
#include "judge/case/host_work_check.h"

namespace gridmark::gpu {

GpuRunner::GpuRunner(BenchContext& bench, const Assignment& assignment, const std::shared_ptr<Program>& program)
    : CaseRunner(assignment, program->build(), program->module(),
                 [lines = LineFinder(assignment.toolkit, program->build())](const CallStack& stack) mutable {
                   return lines.line_of(stack);
                 }),
      stopwatch_(bench.stopwatch),
      device_(bench.context, bench.pool, bench.watchdog, program) {}

std::unique_ptr<DeviceOutput> GpuRunner::capture_output(std::uint64_t bytes) const {
  return device_.program().prints() ? std::make_unique<DeviceOutput>(bytes) : nullptr;
}

void GpuRunner::start_watching() { printed_ = capture_output(assignment_.rubric.limits.kept_output_bytes); }

std::string GpuRunner::stop_watching() {
  device_.settle();
  return printed_ ? std::exchange(printed_, nullptr)->text() : "";
}

void GpuRunner::run_and_check(const Problem& problem, CaseArrays& arrays, bool is_large) {
  run(problem, arrays);
  const std::unique_ptr<DeviceOutput> dropped = capture_output();
  try {
    check_host_work(*this, arrays, problem, is_large);
  } catch (const Stopped& fault) {
    if (!is_large) throw;
    facts.replays.push_back(fault.finding);
  }
}

double GpuRunner::replay_ms() {
  const std::unique_ptr<DeviceOutput> dropped = capture_output();
  device_.rewind();
  return device_.time(recording, stopwatch_);
}

}  // namespace gridmark::gpu
