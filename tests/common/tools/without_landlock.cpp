// Runs a command as if the kernel had no Landlock. With LANDLOCK=idle, it has one that enforces nothing; with
// LANDLOCK=denied, a container forbids it.
#include <seccomp.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>

#include "support/sandbox/system_calls.h"

int main(int /*count*/, char** arguments) {
  using namespace gridmark::system_call;
  const char* setting = std::getenv("LANDLOCK");
  const std::string_view state = setting == nullptr ? "" : setting;
  const int error = state == "idle" ? 0 : state == "denied" ? EPERM : ENOSYS;
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(error), error == 0 ? kLandlockRestrictSelf : kLandlockCreateRuleset, 0) !=
      0)
    return 125;
  if (seccomp_load(filter) == 0) execv(arguments[1], arguments + 1);
  return 125;
}
