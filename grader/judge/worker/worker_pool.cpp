#include "judge/worker/worker_pool.h"

#include <fcntl.h>
#include <fmt/format.h>

namespace gridmark {
namespace {

constexpr int kTries = 2;
/// The rubric's limits end every case long before this. It only ends a worker that is stuck.
constexpr std::chrono::minutes kPatience(30);

}  // namespace

WorkReply Worker::ask(const WorkRequest& request) {
  WorkReply reply;
  for (int tries = 0; tries < kTries; ++tries) {
    reply = ask_once(request);
    if (reply.last) process_.reset();
    if (reply.internal_error.empty() || reply.setup_error) break;
  }
  return reply;
}

WorkReply Worker::ask_once(const WorkRequest& request) {
  if (!process_) {
    auto [ours, theirs] = socket_pair();
    // The driver writes what kernels print to the worker's own stdout.
    const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    process_.emplace(ProcessSpec{.arguments = command_, .output_fd = nowhere.get(), .channel_fd = theirs.get()});
    channel_ = std::move(ours);
  }
  if (send_request(channel_.get(), request)) {
    if (!wait_readable(channel_.get(), Clock::now() + kPatience)) {
      return {.internal_error = "a worker process stopped answering", .last = true};
    }
    if (std::optional<WorkReply> reply = receive_reply(channel_.get())) return *reply;
  }
  const ExitStatus status = process_->stop(std::chrono::seconds(1));
  return {.internal_error = status.signal != 0 ? fmt::format("a worker process died of signal {}", status.signal)
                                               : fmt::format("a worker process ended with status {}", status.code),
          .last = true};
}

WorkerPool::WorkerPool(const std::vector<std::string>& command, int size) {
  for (int i = 0; i < size; ++i) idle_.push_back(workers_.emplace_back(std::make_unique<Worker>(command)).get());
}

std::shared_ptr<Worker> WorkerPool::lease() {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] { return !idle_.empty(); });
  Worker* worker = idle_.back();
  idle_.pop_back();
  return {worker, [this](Worker* back) {
            const std::lock_guard guard(mutex_);
            idle_.push_back(back);
            returned_.notify_one();
          }};
}

}  // namespace gridmark
