#include "judge/worker/messages.h"

#include <sys/socket.h>

#include <cerrno>

#include "evidence/json.h"
#include "evidence/workload_profile_json.h"
#include "support/text.h"

/// A path is bytes, which CBOR carries unchanged.
template <>
struct nlohmann::adl_serializer<std::filesystem::path, void> {
  static void to_json(json& value, const std::filesystem::path& path) { value = path.native(); }
  static void from_json(const json& value, std::filesystem::path& path) { path = value.get<std::string>(); }
};

namespace gridmark {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Case, name, values, sim_values, start, large, counted, timed, oversized,
                                   overlap_counted, function, inputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tolerance, largest, rms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limits, million_instructions, calls, host_seconds, gpu_seconds, compile_seconds,
                                   host_memory_mb, device_memory_mb, output_mb, kept_output_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rubric, architecture, seed, tolerance, limits, cases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Nvcc, program, version)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostCompiler, program, prefix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Toolkit, nvcc, host, identity, isolate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Source, name, text, headers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Build, folder, source_name, architecture)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AssignmentSpec, lab_folder, oracle_library, rubric, toolkit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EncodedAssignment, bytes)
namespace gpu {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseBuilds, submission, reference, baseline)
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkRequest, task, assignment, builds, c, unchecked, multiprocessors, variants,
                                   source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkReply, run, card, peaks, driver_cuda, internal_error, setup_error, no_gpu, last,
                                   profile, variant, suspects, influence)

namespace {

using nlohmann::json;

std::string encoded(const json& value) {
  std::string bytes;
  json::to_cbor(value, bytes);
  return bytes;
}

template <class Byte, class Transfer>
bool transfer_all(Byte* bytes, std::size_t count, Transfer transfer) {
  while (count > 0) {
    const ssize_t done = transfer(bytes, count);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    bytes += done;
    count -= done;
  }
  return true;
}

bool send_value(int fd, const json& value) {
  const std::string body = encoded(value);
  const std::uint64_t size = body.size();
  const std::string frame = std::string(reinterpret_cast<const char*>(&size), sizeof size) + body;
  return transfer_all(frame.data(), frame.size(),
                      [&](const char* from, std::size_t count) { return send(fd, from, count, MSG_NOSIGNAL); });
}

template <class T>
std::optional<T> receive_value(int fd) {
  const auto receive = [&](char* into, std::size_t count) { return recv(fd, into, count, 0); };
  std::uint64_t size = 0;
  if (!transfer_all(reinterpret_cast<char*>(&size), sizeof size, receive)) return std::nullopt;
  std::string body(size, '\0');
  if (!transfer_all(body.data(), size, receive)) return std::nullopt;
  return json::from_cbor(body).get<T>();
}

}  // namespace

EncodedAssignment EncodedAssignment::of(const AssignmentSpec& spec) { return {encoded(spec)}; }
AssignmentSpec EncodedAssignment::decode() const { return json::from_cbor(bytes).get<AssignmentSpec>(); }

bool send_request(int fd, const WorkRequest& request) { return send_value(fd, request); }
bool send_reply(int fd, const WorkReply& reply) { return send_value(fd, reply); }
std::optional<WorkRequest> receive_request(int fd) { return receive_value<WorkRequest>(fd); }
std::optional<WorkReply> receive_reply(int fd) { return receive_value<WorkReply>(fd); }

std::string fingerprint(const Rubric& rubric, const Case& c) {
  return digest({encoded({rubric.architecture, rubric.seed, rubric.tolerance, rubric.limits, c})});
}

}  // namespace gridmark
