// Preloaded, it makes the kernel seem one of Red Hat 9's that claim Landlock's version 6 and lack its scope for
// signals.
#include <dlfcn.h>

#include <cerrno>
#include <cstdint>

#include "support/sandbox/system_calls.h"

extern "C" long syscall(long number, long a, long b, long c, long d, long e, long f) {
  static const auto real = reinterpret_cast<decltype(&syscall)>(dlsym(RTLD_NEXT, "syscall"));
  if (number == gridmark::system_call::kLandlockCreateRuleset) {
    if (a == 0) return 6;
    const bool scopes_signals = b >= 24 && (reinterpret_cast<const std::uint64_t*>(a)[2] & 2) != 0;
    errno = EINVAL;
    if (scopes_signals) return -1;
  }
  return real(number, a, b, c, d, e, f);
}
