// Cases run in worker processes, so that a crash of the simulator, the driver or the card costs one retry and does not
// end the grading of a class.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>

#include "judge/gpu_case/gpu_backend.h"
#include "judge/worker/messages.h"
#include "support/sandbox/process.h"

namespace gridmark {

/// One worker process, started on first use and replaced whenever it ends.
class Worker {
 public:
  /// `command` starts a process that calls `serve(kChannelFd)`.
  explicit Worker(std::vector<std::string> command) : command_(std::move(command)) {}

  /// Tries a failed request again in a fresh process. The reply's `internal_error` is set if that fails too.
  WorkReply ask(const WorkRequest& request);

 private:
  WorkReply ask_once(const WorkRequest& request);

  std::vector<std::string> command_;
  Descriptor channel_;
  std::optional<Process> process_;
};

class WorkerPool {
 public:
  WorkerPool(const std::vector<std::string>& command, int size);

  /// Waits for an idle worker, which is the caller's until the pointer goes.
  std::shared_ptr<Worker> lease();

 private:
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<Worker*> idle_;
  std::mutex mutex_;
  std::condition_variable returned_;
};

/// The main loop of a worker process. It answers requests on `fd` until the other end closes or a fault ends its GPU
/// context.
void serve(int fd, const gpu::GpuOptions& gpu);

}  // namespace gridmark
