#include "judge/worker/worker_pool.h"

#include <unistd.h>

#include <map>

#include "judge/causes/suspects.h"
#include "judge/sim_case/full_size.h"
#include "judge/sim_case/influence.h"
#include "judge/sim_case/profile_case.h"
#include "judge/sim_case/screening.h"
#include "judge/worker/messages.h"
#include "support/errors.h"

namespace gridmark {
namespace {

/// Keeps what is costly to make from one request to the next.
class WorkerState {
 public:
  WorkerState(int fd, gpu::GpuOptions gpu) : fd_(fd), gpu_(std::move(gpu)) {}

  WorkReply answer(const WorkRequest& request) {
    WorkReply reply;
    switch (request.task) {
      case Task::simulate:
        reply.run = request.c.large ? run_at_full_size(sim_program(request), request.c, request.unchecked)
                                    : sim_program(request).run(request.c);
        break;
      case Task::profile: reply.profile = profile_case(sim_program(request), request.c, request.multiprocessors); break;
      case Task::screen_variants: reply.variant = first_without_error(sim_program(request), request.variants); break;
      case Task::find_suspects: reply.suspects = find_suspects(request.source, assignment(request).lab); break;
      case Task::describe_influence: reply.influence = describe_influence(sim_program(request), request.c); break;
      case Task::run_on_gpu: reply.run = gpu_backend().run(assignment(request), request.builds, request.c); break;
      case Task::describe_driver: reply.driver_cuda = gpu::DriverLibrary().version() / 1000; break;
      case Task::describe_card: reply.card = gpu_backend().card(); break;
      case Task::measure_peaks: reply.peaks = gpu_backend().measure_peaks(); break;
    }
    reply.last = gpu_backend_ && gpu_backend_->spent();
    return reply;
  }

 private:
  const Assignment& assignment(const WorkRequest& request) {
    const std::string& key = request.assignment.bytes;
    if (!assignments_.contains(key)) {
      const AssignmentSpec spec = request.assignment.decode();
      assignments_.emplace(
          key, Assignment{load_lab(spec.lab_folder), spec.rubric, OracleLibrary(spec.oracle_library), spec.toolkit});
    }
    return assignments_.at(key);
  }

  SimProgram& sim_program(const WorkRequest& request) {
    const std::pair wanted{&assignment(request), request.builds.submission.folder};
    if (!sim_program_ || simulated_ != wanted) sim_program_.emplace(*wanted.first, request.builds.submission);
    simulated_ = wanted;
    return *sim_program_;
  }

  gpu::GpuBackend& gpu_backend() {
    if (!gpu_backend_) {
      gpu_backend_.emplace(
          [fd = fd_](const CaseRun& run) {
            send_reply(fd, {.run = run, .last = true});
            _exit(0);
          },
          gpu_);
    }
    return *gpu_backend_;
  }

  int fd_;
  gpu::GpuOptions gpu_;
  std::map<std::string, Assignment> assignments_;
  std::pair<const Assignment*, fs::path> simulated_;
  std::optional<SimProgram> sim_program_;
  std::optional<gpu::GpuBackend> gpu_backend_;
};

}  // namespace

void serve(int fd, const gpu::GpuOptions& gpu) {
  WorkerState state(fd, gpu);
  while (const std::optional<WorkRequest> request = receive_request(fd)) {
    WorkReply reply;
    try {
      reply = state.answer(*request);
    } catch (const gpu::NoGpu& error) {
      reply = {.internal_error = error.what(), .setup_error = true, .no_gpu = true, .last = true};
    } catch (const SetupError& error) {
      reply = {.internal_error = error.what(), .setup_error = true, .last = true};
    } catch (const std::exception& error) {
      reply = {.internal_error = error.what(), .last = true};
    }
    if (!send_reply(fd, reply) || reply.last) return;
  }
}

}  // namespace gridmark
