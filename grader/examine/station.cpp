#include "examine/station.h"

#include "support/errors.h"

namespace gridmark {

Station::Station(Installation installed, const StationOptions& options)
    : installation(std::move(installed)),
      builder(find_toolkit(installation.search_path, installation.runtime_library(), options.isolate),
              installation.cache, options.jobs),
      simulators(installation.worker_command(), options.jobs),
      gpu(installation.worker_command(), 1) {
  if (options.backend == Backend::sim) return;
  const WorkReply reply = gpu.lease()->ask({.task = Task::describe_card});
  gpu_obstacle_ = reply.fault;
  if (reply.fault.empty()) {
    card_ = reply.card;
  } else if (options.backend == Backend::gpu || (!reply.no_gpu && !options.on_unusable_gpu)) {
    throw SetupError(reply.fault + "; use `--backend sim` to go without a GPU");
  } else if (!reply.no_gpu) {
    options.on_unusable_gpu(reply.fault);
  }
}

const std::optional<Peaks>& Station::peaks() {
  const std::lock_guard lock(peaks_mutex_);
  if (!std::exchange(peaks_tried_, true)) {
    const WorkReply reply = gpu.lease()->ask({.task = Task::measure_peaks});
    if (reply.fault.empty()) peaks_ = reply.peaks;
  }
  return peaks_;
}

}  // namespace gridmark
