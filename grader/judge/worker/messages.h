// What gridmark and its worker processes say to each other: one CBOR value after its length, a reply for each request.
// Both ends are the same program, and trust each other.
#pragma once

#include <optional>

#include "evidence/card.h"
#include "evidence/evidence.h"
#include "judge/gpu_case/gpu_backend.h"

namespace gridmark {

/// What a worker needs to make an Assignment of its own.
struct AssignmentSpec {
  fs::path lab_folder, oracle_library;
  Rubric rubric;
  Toolkit toolkit;
};

enum class Task : std::uint8_t { simulate, run_on_gpu, describe_driver, describe_card, measure_peaks };

struct WorkRequest {
  Task task = Task::simulate;
  AssignmentSpec assignment;
  gpu::CaseBuilds builds;
  Case c;
};

struct WorkReply {
  CaseRun run;
  Card card;
  Peaks peaks;
  int driver_cuda = 0;         ///< the newest major version that the driver serves
  std::string internal_error;  ///< set if the task failed, which is never the submission's doing
  bool setup_error = false;    ///< the fault is one that no retry will cure
  bool no_gpu = false;         ///< the fault is that there is none, as opposed to one that cannot be used
  bool last = false;           ///< the worker ends after this reply
};

/// These return false, or nothing, if the other end has gone.
bool send_request(int fd, const WorkRequest& request);
bool send_reply(int fd, const WorkReply& reply);
std::optional<WorkRequest> receive_request(int fd);
std::optional<WorkReply> receive_reply(int fd);

/// Equal for equal values.
std::string fingerprint(const AssignmentSpec& assignment);
/// Equal if a run of one case, under one rubric, stands for a run of the other.
std::string fingerprint(const Rubric& rubric, const Case& c);

}  // namespace gridmark
