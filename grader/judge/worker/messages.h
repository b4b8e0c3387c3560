// What gridmark and its worker processes say to each other: one CBOR value after its length, a reply for each request.
// Both ends are the same program, and trust each other.
#pragma once

#include <optional>

#include "evidence/card.h"
#include "evidence/evidence.h"
#include "evidence/workload_profile.h"
#include "judge/gpu_case/gpu_backend.h"

namespace gridmark {

/// What a worker needs to make an Assignment of its own.
struct AssignmentSpec {
  fs::path lab_folder, oracle_library;
  Rubric rubric;
  Toolkit toolkit;
};

/// A rubric's cases take longer to encode and decode than a small case takes to run. So requests carry their
/// AssignmentSpec already encoded, and a worker decodes only one that it has not seen.
struct EncodedAssignment {
  std::string bytes;

  static EncodedAssignment of(const AssignmentSpec& spec);
  AssignmentSpec decode() const;
};

enum class Task : std::uint8_t {
  simulate,
  profile,
  screen_variants,
  find_suspects,
  describe_influence,
  run_on_gpu,
  describe_driver,
  describe_card,
  measure_peaks
};

struct WorkRequest {
  Task task = Task::simulate;
  EncodedAssignment assignment;
  gpu::CaseBuilds builds;
  Case c;
  Unreached unchecked;                ///< for a large case in the simulator: the code that no small case ran
  int multiprocessors = 0;            ///< of the card that a profile is for
  std::vector<std::size_t> variants;  ///< those to screen, in order
  Source source;                      ///< in which to find suspects
};

struct WorkReply {
  CaseRun run;
  std::optional<std::size_t> variant;  ///< the first that got through the screening
  std::vector<Suspect> suspects;
  std::string influence;
  Card card;
  Peaks peaks;
  int driver_cuda = 0;         ///< the newest major version that the driver serves
  std::string internal_error;  ///< set if the task failed, which is never the submission's doing
  bool setup_error = false;    ///< no retry will cure the error
  bool no_gpu = false;         ///< the error is that there is no GPU, not that one cannot be used
  bool last = false;           ///< the worker ends after this reply
  WorkloadProfile profile;
};

/// These return false, or nothing, if the other end has gone.
bool send_request(int fd, const WorkRequest& request);
bool send_reply(int fd, const WorkReply& reply);
std::optional<WorkRequest> receive_request(int fd);
std::optional<WorkReply> receive_reply(int fd);

/// A digest of all that a run of the case depends on in the rubric.
std::string fingerprint(const Rubric& rubric, const Case& c);

}  // namespace gridmark
