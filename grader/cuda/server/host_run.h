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

/// Starts the student's program in its sandbox, and serves it until the lab's function has returned.
/// Throws Stopped if it ends any other way by its own doing, and another exception if the machine may be the cause.
void run_host(const HostProgram& program, Session& session, PrintedOutput& output);

}  // namespace gridmark
