#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "cuda/compile/builder.h"
#include "judge/worker/worker_pool.h"
#include "lab/installation.h"

namespace gridmark {

struct BackendOptions {
  std::optional<Backend> backend;  ///< if it is not set, the GPU is used where there is one
  int jobs = 1;
  bool isolate = true;
  /// Called with the reason why a GPU that is present cannot be used. If it is not set, such a GPU is an error.
  std::function<void(const std::string&)> on_unusable_gpu;
};

/// What this machine has to grade with: a compiler, simulator workers, and perhaps a GPU worker. Threads may share it.
class Backends {
 public:
  /// Throws SetupError if the toolkit is missing, if a GPU was asked for and is missing, or if a GPU cannot be used.
  Backends(const Installation& installation, const BackendOptions& options);

  const Installation installation;
  const Builder builder;
  WorkerPool simulators, gpu;

  Backend backend() const { return card_ ? Backend::gpu : Backend::sim; }
  const std::optional<Card>& card() const { return card_; }
  /// Why the GPU is not used, if one was looked for.
  const std::string& gpu_obstacle() const { return gpu_obstacle_; }
  /// The card's peak rates, measured on first use; nothing if that fails. The caller must not hold the GPU's worker.
  const std::optional<Peaks>& peaks();

 private:
  Backends(Installation installation, const BackendOptions& options, std::optional<int> driver_cuda);

  std::optional<Card> card_;
  std::string gpu_obstacle_;
  std::mutex peaks_mutex_;
  bool peaks_tried_ = false;
  std::optional<Peaks> peaks_;
};

}  // namespace gridmark
