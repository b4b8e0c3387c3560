#include "cuda/client/library_files.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "cuda/client/channel.h"

namespace gridmark::runtime {

bool answer_library_lookup(int syscall_number, mcontext_t& context) {
  const bool from_folder = syscall_number == SYS_openat || syscall_number == SYS_newfstatat;
#if defined(__x86_64__)
  if (!from_folder && syscall_number != SYS_open && syscall_number != SYS_stat) return false;
  const auto path_argument = context.gregs[from_folder ? REG_RSI : REG_RDI];
  auto& result = context.gregs[REG_RAX];
#elif defined(__aarch64__)
  if (!from_folder) return false;
  const auto path_argument = context.regs[1];
  auto& result = context.regs[0];
#endif
  if (path_argument == 0) return false;
  const std::string_view path = from_bits<const char*>(path_argument);
  constexpr std::array kLookups{"/etc/localtime", "/usr/share/zoneinfo",     "/usr/share/locale", "/usr/lib/locale",
                                "/proc/sys/vm/",  "/sys/devices/system/cpu", "/proc/stat",        "/proc/cpuinfo",
                                "/proc/meminfo",  "/sys/kernel/mm/"};
  const auto starts_path = [&](std::string_view prefix) { return path.substr(0, prefix.size()) == prefix; };
  if (std::none_of(kLookups.begin(), kLookups.end(), starts_path)) return false;
  result = -ENOENT;
  return true;
}

}  // namespace gridmark::runtime

// Before g++ 12, std::random_device opens /dev/urandom on some processors. The linker sends its members here.
// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern "C" {
void __wrap__ZNSt13random_device7_M_initERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE() {}
void __wrap__ZNSt13random_device7_M_finiEv() {}
double __wrap__ZNKSt13random_device13_M_getentropyEv() { return 32; }
unsigned __wrap__ZNSt13random_device9_M_getvalEv() {
  unsigned value = 0;
  syscall(SYS_getrandom, &value, sizeof value, 0);
  return value;
}
}
// NOLINTEND(bugprone-reserved-identifier)
