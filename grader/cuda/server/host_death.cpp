#include "cuda/server/host_death.h"

#include <fmt/format.h>

#include <csignal>

#include "support/sandbox/syscall_filter.h"

namespace gridmark {

Stopped host_death(int signal, std::optional<std::uint64_t> detail, bool at_device_memory, const std::string& caller) {
  const auto crash = [&](const std::string& what, const std::string& help) {
    return Stopped(FindingKind::crash, 0, {"the host code " + what, help});
  };
  switch (signal) {
    case SIGSYS:
      return {FindingKind::forbidden,
              0,
              {"the host code reaches for files, the network or other processes" +
                   (detail ? fmt::format(" (system call {})", syscall_name(static_cast<int>(*detail))) : ""),
               caller + "'s function may compute and print, and nothing else; move the rest into your own main()"}};
    case SIGXCPU:
      return {FindingKind::timeout,
              0,
              {"the host code was still running at its time limit", "look for a host loop that never ends"}};
    case SIGSEGV:
    case SIGBUS:
      if (at_device_memory)
        return crash("reads or writes device memory directly",
                     caller + "'s arrays are on the device: reach them from a kernel, or with cudaMemcpy");
      return crash("dies of a bad memory access",
                   "look for a null or stale pointer, an index past a host array, or a huge array on the stack");
    case SIGFPE: return crash("divides an integer by zero", "check each divisor at the smallest sizes");
    case SIGABRT:
      return crash("aborts", "look for a failed assert or an uncaught exception; what it printed says which");
    default:
      return crash(fmt::format("dies of signal {}", signal), "look for a function that does not return its value");
  }
}

}  // namespace gridmark
