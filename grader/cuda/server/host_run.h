#pragma once

#include <optional>

#include "cuda/server/printed_output.h"
#include "cuda/server/recorded_input.h"
#include "cuda/server/session.h"
#include "evidence/finding_log.h"
#include "support/files.h"

namespace gridmark {

/// The finding for a signal that ended the program's process. `detail` is as in call::Signalled, if the process could
/// send that. `caller` is as in SessionOptions.
Stopped host_death(int signal, std::optional<std::uint64_t> detail, bool at_device_memory, const std::string& caller);

/// What a whole program has, and an entry function has not.
struct Surroundings {
  std::vector<std::string> arguments;  ///< the first is its name
  std::vector<std::string> environment;
  std::vector<fs::path> readable;
  fs::path scratch;       ///< where it starts, and the only folder that it can write
  bool has_files = true;  ///< if not, it can open none
  RecordedInput* input = nullptr;
  std::function<void(const Message&)> on_call;  ///< is given each message before the Session is
  std::function<void(const Message&, Response&)> on_response;
};

struct HostProgram {
  fs::path path;
  int cpu_seconds = 0;
  std::uint64_t memory_mb = 0;
  bool isolate = true, filter_syscalls = true;
  std::string name = "the program", limit_name = "its own limit";  ///< for messages
  const Surroundings* surroundings = nullptr;                      ///< set for a whole program
};

/// Starts the program in its sandbox, and serves its calls until its entry function returns or, if it is whole, until
/// it exits. If it ends any other way by its own doing, this returns the finding that says how. It throws if the
/// machine may be the cause.
std::optional<Finding> run_host(const HostProgram& program, Session& session, PrintedOutput& output);

}  // namespace gridmark
