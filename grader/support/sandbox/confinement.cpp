#include "support/sandbox/confinement.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstring>
#include <future>

#include "support/sandbox/landlock.h"
#include "support/sandbox/syscall_filter.h"

namespace gridmark {
namespace {

/// Fixed, so that a large local array fares the same whatever the grader's own limit is.
constexpr rlim_t kStackBytes = 64 << 20;

/// Sets a limit, or the nearest that the inherited hard limit allows.
bool cap(int resource, rlim_t soft, rlim_t hard) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return false;
  limit = {std::min(soft, limit.rlim_max), std::min(hard, limit.rlim_max)};
  return setrlimit(resource, &limit) == 0;
}

std::string if_lower(int resource, rlim_t wanted, char flag, rlim_t unit) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_max >= wanted) return "";
  return fmt::format("ulimit -{} {}", flag, limit.rlim_max / unit);
}

bool has_seccomp() { return prctl(PR_GET_SECCOMP) >= 0; }

bool enter_filter(const std::vector<sock_filter>& filter) {
  const sock_fprog program{static_cast<unsigned short>(filter.size()), const_cast<sock_filter*>(filter.data())};
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

/// Confines the calling thread, and looks whether that took hold.
std::optional<std::string> try_confinement() {
  try {
    const Descriptor ruleset = make_ruleset({}, {});
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || !enter_ruleset(ruleset))
      throw_errno("cannot enter a Landlock ruleset");
  } catch (const std::system_error& error) {
    if (error.code().value() == ENOSYS || error.code().value() == EOPNOTSUPP)
      return "this kernel has no Landlock (Linux 5.13 or newer, with `landlock` in its lsm= list)";
    if (error.code().value() == EPERM)
      return "Landlock is denied here; a container's seccomp profile must allow its three calls";
    return fmt::format("this kernel's Landlock does not work ({})", error.what());
  }
  if (Descriptor(open("/", O_RDONLY | O_CLOEXEC)))
    return "this kernel accepts Landlock's rules, and does not enforce them";
  if (!enter_filter(tool_filter()))
    return fmt::format("this kernel takes no seccomp filter ({})", std::strerror(errno));
  return std::nullopt;
}

}  // namespace

std::string InheritedLimits::any() const {
  std::vector<std::string> limits{memory, stack, cpu, file_size};
  std::erase(limits, "");
  return fmt::format("{}", fmt::join(limits, ", "));
}

InheritedLimits inherited_limits(const SandboxPolicy& policy) {
  const std::string addresses = if_lower(RLIMIT_AS, policy.memory_bytes, 'v', 1024);
  return {addresses.empty() ? if_lower(RLIMIT_DATA, policy.memory_bytes, 'd', 1024) : addresses,
          if_lower(RLIMIT_STACK, kStackBytes, 's', 1024), if_lower(RLIMIT_CPU, policy.cpu_seconds, 't', 1),
          if_lower(RLIMIT_FSIZE, policy.file_bytes, 'f', 1024)};
}

std::optional<std::string> sandbox_obstacle() {
  // Landlock and seccomp bind one thread, and end with it.
  return std::async(std::launch::async, try_confinement).get();
}

Confinement::Confinement(const SandboxPolicy& policy, int program_fd) : policy_(policy) {
  if (policy.isolate) ruleset_ = make_ruleset(policy.readable, policy.writable);
  if (!policy.filter_syscalls || !has_seccomp()) return;
  filter_ = policy.syscalls == SyscallPolicy::student ? student_filter(program_fd) : tool_filter();
}

bool Confinement::enter() const noexcept {
  const rlim_t seconds = policy_.cpu_seconds;
  if (!cap(RLIMIT_AS, policy_.memory_bytes, policy_.memory_bytes) || !cap(RLIMIT_CPU, seconds, seconds + 1) ||
      !cap(RLIMIT_FSIZE, policy_.file_bytes, policy_.file_bytes) || !cap(RLIMIT_CORE, 0, 0) ||
      !cap(RLIMIT_STACK, kStackBytes, kStackBytes) || !cap(RLIMIT_DATA, policy_.memory_bytes, policy_.memory_bytes)) {
    return false;
  }
  const bool can_confine = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
  if (policy_.isolate && (!can_confine || !enter_ruleset(ruleset_))) return false;
  if (filter_.empty()) return true;
  // Whoever goes without Landlock has accepted a kernel that cannot confine.
  return enter_filter(filter_) || !policy_.isolate;
}

}  // namespace gridmark
