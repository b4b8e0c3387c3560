#include "judge/submission/backends.h"

#include "cuda/compile/own_code.h"
#include "lab/lab_build.h"
#include "support/errors.h"

namespace gridmark {
namespace {

/// The newest CUDA that the driver serves. A worker finds that out, so that this process never loads the driver.
std::optional<int> cuda_of_driver(const Installation& installation, const BackendOptions& options) {
  if (options.backend == Backend::sim) return std::nullopt;
  const WorkReply reply = Worker(installation.worker_command()).ask({.task = Task::describe_driver});
  return reply.internal_error.empty() ? std::optional(reply.driver_cuda) : std::nullopt;
}

std::vector<std::string> gpu_worker_command(const Installation& installation, const Toolkit& toolkit,
                                            std::optional<int> driver_cuda) {
  std::vector<std::string> command = installation.worker_command();
  command.insert(command.end(), {"--cuda", std::to_string(toolkit.nvcc.major())});
  const auto sources = {"judge/timing/harness_kernels.cu", "judge/timing/harness_kernels.h", "lab/element_type.h",
                        "lab/random_values.h"};
  const fs::path harness =
      driver_cuda ? kernels_for(*driver_cuda, sources, toolkit, fs::absolute(installation.cache)) : "";
  if (!harness.empty()) command.insert(command.end(), {"--harness", harness});
  return command;
}

}  // namespace

Backends::Backends(const Installation& installed, const BackendOptions& options)
    : Backends(installed, options, cuda_of_driver(installed, options)) {}

Backends::Backends(Installation installed, const BackendOptions& options, std::optional<int> driver_cuda)
    : installation(std::move(installed)),
      builder(find_toolkit(installation.toolkit_search(), options.isolate, driver_cuda), installation.cache,
              options.jobs, kLabBuildRules),
      simulators(installation.worker_command(), options.jobs),
      gpu(gpu_worker_command(installation, builder.toolkit(), driver_cuda), 1) {
  if (options.backend == Backend::sim) return;
  const WorkReply reply = gpu.lease()->ask({.task = Task::describe_card});
  gpu_obstacle_ = reply.internal_error;
  if (reply.internal_error.empty()) {
    card_ = reply.card;
  } else if (options.backend == Backend::gpu || (!reply.no_gpu && !options.on_unusable_gpu)) {
    throw SetupError(reply.internal_error + "; use `--backend sim` to go without a GPU");
  } else if (!reply.no_gpu) {
    options.on_unusable_gpu(reply.internal_error);
  }
}

const std::optional<Peaks>& Backends::peaks() {
  const std::lock_guard lock(peaks_mutex_);
  if (!std::exchange(peaks_tried_, true)) {
    const WorkReply reply = gpu.lease()->ask({.task = Task::measure_peaks});
    if (reply.internal_error.empty()) peaks_ = reply.peaks;
  }
  return peaks_;
}

}  // namespace gridmark
