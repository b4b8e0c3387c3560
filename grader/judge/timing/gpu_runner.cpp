#include "judge/timing/gpu_runner.h"

#include <utility>

#include "cuda/compile/line_finder.h"
#include "judge/case/host_work_check.h"

namespace gridmark::gpu {

GpuRunner::GpuRunner(BenchContext& bench, const Assignment& assignment, const std::shared_ptr<Program>& program,
                     HostTraffic* traffic)
    : CaseRunner(assignment, program->build(), program->module(),
                 [lines = LineFinder(assignment.toolkit, program->build())](const CallStack& stack) mutable {
                   return lines.line_of(stack);
                 }),
      stopwatch_(bench.stopwatch),
      device_(bench.context, bench.pool, bench.watchdog, program),
      traffic_(traffic) {}

std::unique_ptr<DeviceOutput> GpuRunner::capture_output(std::uint64_t bytes) const {
  return device_.program().prints() ? std::make_unique<DeviceOutput>(bytes) : nullptr;
}

void GpuRunner::start_watching() {
  printed_ = capture_output(assignment_.rubric.limits.kept_output_bytes);
  if (traffic_ == nullptr) return;
  device_.observe_copies([this](const call::Copy& copy, std::span<const std::byte> data) {
    if (is_download(copy)) traffic_->downloaded(data);
    if (is_upload(copy)) traffic_->uploaded(data);
  });
}

std::string GpuRunner::stop_watching() {
  device_.settle();
  device_.observe_copies({});
  return printed_ ? std::exchange(printed_, nullptr)->text() : "";
}

void GpuRunner::run_and_check(CaseArrays& arrays, const Problem& problem) {
  run(arrays);
  const std::unique_ptr<DeviceOutput> dropped = capture_output();
  try {
    check_host_work(*this, arrays, problem, traffic_);
  } catch (const Stopped& fault) {
    if (traffic_ == nullptr) throw;
    facts.replays.push_back(fault.finding);
  }
}

double GpuRunner::replay_ms() {
  const std::unique_ptr<DeviceOutput> dropped = capture_output();
  device_.rewind();
  return device_.time(recording, stopwatch_);
}

}  // namespace gridmark::gpu
