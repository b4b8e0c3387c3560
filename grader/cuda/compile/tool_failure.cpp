#include "cuda/compile/tool_failure.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "support/text.h"

namespace gridmark {
namespace {

/// More than the build of any ordinary file writes.
constexpr off_t kRoomBytes = 16 << 20;

/// nvcc passes on the status of the stage that failed: 1 from GCC, 2 from its front end and 255 from ptxas. A stage
/// that crashes or runs out of memory gives 4, and one that is killed gives its signal.
bool is_refusal(const ExitStatus& status) {
  return status.signal == 0 && (status.code == 1 || status.code == 2 || status.code == 255);
}

std::uintmax_t largest_file_bytes(const fs::path& folder) {
  std::uintmax_t largest = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    std::error_code gone;
    const std::uintmax_t bytes = entry.file_size(gone);
    if (!gone) largest = std::max(largest, bytes);
  }
  return largest;
}

bool has_room(const fs::path& folder) {
  rlimit size{};
  getrlimit(RLIMIT_FSIZE, &size);
  const Descriptor probe(open((folder / ".room").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  return probe && posix_fallocate(probe.get(), 0, static_cast<off_t>(std::min<rlim_t>(kRoomBytes, size.rlim_cur))) == 0;
}

}  // namespace

std::optional<Finding> passed_limit(const Completed& failed, const SandboxPolicy& policy, const fs::path& folder) {
  const ExitStatus& status = failed.status;
  if (status.cpu_seconds >= policy.cpu_seconds) {
    return Finding{.kind = FindingKind::timeout,
                   .message = fmt::format("compiling takes more than the limit of {} s", policy.cpu_seconds),
                   .help = "unroll less, or instantiate fewer templates"};
  }
  // The limit is on address space, so the memory in use stops a little short of it.
  if (status.peak_bytes >= policy.memory_bytes / 4 * 3 || largest_file_bytes(folder) >= policy.file_bytes) {
    return Finding{.kind = FindingKind::resource_limit,
                   .message = "compiling needs more than the limit of memory or disk",
                   .help = "look for a huge initialised array, or a macro or template that explodes"};
  }
  if (!has_room(folder)) {
    throw std::runtime_error(fmt::format(
        "the disk of the build cache is full, or its quota is used up; make room in {}, or set GRIDMARK_CACHE",
        folder.parent_path().string()));
  }
  if (!failed.timed_out && is_refusal(status)) return std::nullopt;
  throw unexplained_failure(failed, policy);
}

UnexplainedFailure unexplained_failure(const Completed& failed, const SandboxPolicy& policy) {
  const std::string inherited = inherited_limits(policy).any();
  return {fmt::format("the compiler could not finish on this machine{}: {:.400}",
                      inherited.empty() ? "" : ", where gridmark inherited `" + inherited + "`", failed.output),
          failed.output};
}

std::optional<std::string> toolchain_fault(const Toolkit& toolkit, const std::string& output) {
  const std::string compiler = toolkit.host.program;
  if (contains(output, "cannot find -l")) {
    return fmt::format(
        "{} lacks the static C or C++ library, which confined programs need in order to run without files; install "
        "glibc-static and libstdc++-static (Red Hat's CRB or PowerTools repository has them), or {}",
        compiler, kOtherCompilerRemedy);
  }
  if (contains(output, "unsupported GNU version"))
    return fmt::format("{} is newer than nvcc {} accepts; {}", compiler, toolkit.nvcc.version, kOtherCompilerRemedy);
  if (contains(output, "exception specification")) {
    return fmt::format("the C library of {}, glibc 2.{}, is newer than nvcc {} accepts; use a newer toolkit, or {}",
                       compiler, toolkit.host.glibc_minor, toolkit.nvcc.version, kOtherCompilerRemedy);
  }
  if (contains(output, "error while loading shared libraries: ")) {
    return fmt::format(
        "{} or nvcc needs a library from outside its own folders and the system's, which the sandbox hides ({}); {}",
        compiler, text_after(output, "error while loading shared libraries: "), kOtherCompilerRemedy);
  }
  return std::nullopt;
}

}  // namespace gridmark
