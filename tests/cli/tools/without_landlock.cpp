// Runs a command as if the kernel had no Landlock.
#include <seccomp.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

int main(int /*count*/, char** arguments) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SYS_landlock_create_ruleset, 0) != 0) return 125;
  if (seccomp_load(filter) == 0) execv(arguments[1], arguments + 1);
  return 125;
}
