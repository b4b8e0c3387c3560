#pragma once

#include "cuda/server/printed_output.h"
#include "cuda/server/session.h"
#include "support/files.h"

namespace gridmark {

struct HostProgram {
  fs::path path;
  int cpu_seconds = 0;
  std::uint64_t memory_mb = 0;
  bool isolate = true, filter_syscalls = true;
};

/// Starts the program in its sandbox, and serves its calls until its entry function returns. If the program ends any
/// other way by its own doing, this returns the finding that says how. It throws if the machine may be the cause.
std::optional<Finding> run_host(const HostProgram& program, Session& session, PrintedOutput& output);

}  // namespace gridmark
