// Student code is confined by three things that need no privilege: Landlock decides which files exist for it, seccomp
// which system calls, and rlimits how much it may use. All three are put on between clone and exec, so that no student
// instruction runs before them.
#pragma once

#include <linux/filter.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace gridmark {

enum class SyscallPolicy : std::uint8_t {
  tool,     ///< a compiler: may start programs, but has no sockets and cannot trace
  student,  ///< the student's program: memory, its own descriptors and the clock; anything else raises SIGSYS
};

struct SandboxPolicy {
  SyscallPolicy syscalls = SyscallPolicy::tool;
  std::vector<fs::path> readable;  ///< and executable; paths that do not exist are skipped
  std::vector<fs::path> writable;
  std::uint64_t memory_bytes = 0;
  std::uint64_t file_bytes = 0;
  int cpu_seconds = 0;
  bool isolate = true;          ///< with Landlock, which the kernel must then have
  bool filter_syscalls = true;  ///< with seccomp, wherever the kernel has it
};

/// The limits that gridmark inherited which are lower than the policy's, and that it has no right to raise. Each is
/// named as the shell sets it, as in "ulimit -v 500000", and is empty if it is high enough.
struct InheritedLimits {
  std::string memory, stack, cpu, file_size;

  /// Empty if there is none.
  std::string any() const;
};

InheritedLimits inherited_limits(const SandboxPolicy& policy);

/// Tries Landlock and seccomp. Says why this kernel cannot confine, or nothing if it can.
std::optional<std::string> sandbox_obstacle();

/// A policy, prepared so that entering it takes only system calls.
class Confinement {
 public:
  /// `program_fd` is the one descriptor that the student policy lets execveat start.
  Confinement(const SandboxPolicy& policy, int program_fd);

  /// Confines the calling process for good. Allocates nothing. On failure returns false, with errno set.
  bool enter() const noexcept;

 private:
  const SandboxPolicy& policy_;
  Descriptor ruleset_;
  std::vector<sock_filter> filter_;
};

}  // namespace gridmark
