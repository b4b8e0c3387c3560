#include "sandbox/confinement.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sandbox/syscall_filter.h"

namespace gridmark {
namespace {

// Newer than the headers of some supported distributions.
constexpr std::uint64_t kAccessRefer = 1ULL << 13;
constexpr std::uint64_t kAccessTruncate = 1ULL << 14;
constexpr std::uint64_t kScopeSocketsAndSignals = 0b11;
struct RulesetAttributes {
  std::uint64_t files = 0;
  std::uint64_t network = 0;
  std::uint64_t scoped = 0;
};

constexpr std::uint64_t kRead = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t kOfFiles =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | kAccessTruncate;

/// Fixed, so that a large local array fares the same whatever the grader's own limit is.
constexpr rlim_t kStackBytes = 64 << 20;

long landlock_abi() { return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION); }

void allow(const Descriptor& ruleset, const fs::path& path, std::uint64_t access) {
  const Descriptor target(open(path.c_str(), O_PATH | O_CLOEXEC));
  if (!target) return;
  const landlock_path_beneath_attr rule{fs::is_directory(path) ? access : access & kOfFiles, target.get()};
  if (syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
    throw_errno("cannot add " + path.string() + " to the sandbox");
  }
}

Descriptor make_ruleset(const SandboxPolicy& policy) {
  const long abi = landlock_abi();
  RulesetAttributes handled{.files = kAccessRefer - 1};
  if (abi >= 2) handled.files |= kAccessRefer;
  if (abi >= 3) handled.files |= kAccessTruncate;
  if (abi >= 6) handled.scoped = kScopeSocketsAndSignals;
  Descriptor ruleset(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  if (!ruleset) throw_errno("cannot make a Landlock ruleset");
  for (const fs::path& path : policy.readable) allow(ruleset, path, kRead);
  for (const fs::path& path : policy.writable) allow(ruleset, path, handled.files);
  // The child gives its lowest descriptors fixed meanings before it enters the ruleset.
  return Descriptor(fcntl(ruleset.get(), F_DUPFD_CLOEXEC, 16));
}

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
  if (landlock_abi() < 1) return "this kernel has no Landlock (Linux 5.13 or newer, with `landlock` in its lsm= list)";
  if (!has_seccomp()) return "this kernel has no seccomp";
  return std::nullopt;
}

Confinement::Confinement(const SandboxPolicy& policy, int program_fd) : policy_(policy) {
  if (policy.isolate) ruleset_ = make_ruleset(policy);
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
  if (policy_.isolate && (!can_confine || syscall(SYS_landlock_restrict_self, ruleset_.get(), 0) != 0)) return false;
  if (filter_.empty()) return true;
  const sock_fprog program{static_cast<unsigned short>(filter_.size()), const_cast<sock_filter*>(filter_.data())};
  // Whoever goes without Landlock has accepted a kernel that cannot confine.
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0 || !policy_.isolate;
}

}  // namespace gridmark
