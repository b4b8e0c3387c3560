#include "support/sandbox/landlock.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>

#include "support/sandbox/system_calls.h"

namespace gridmark {
namespace {

// As in <linux/landlock.h>, which some supported systems lack.
constexpr unsigned kAskVersion = 1;
constexpr int kRulePathBeneath = 1;
constexpr std::uint64_t kExecute = 1 << 0, kWriteFile = 1 << 1, kReadFile = 1 << 2, kReadFolder = 1 << 3;
constexpr std::uint64_t kRefer = 1 << 13, kTruncate = 1 << 14;
constexpr std::uint64_t kScopeSocketsAndSignals = 0b11;
struct RulesetAttributes {
  std::uint64_t files = 0;
  std::uint64_t network = 0;
  std::uint64_t scoped = 0;
};
struct [[gnu::packed]] PathRule {
  std::uint64_t access;
  std::int32_t parent;
};

void allow(const Descriptor& ruleset, const fs::path& path, std::uint64_t access) {
  const Descriptor target(open(path.c_str(), O_PATH | O_CLOEXEC));
  if (!target) return;
  if (!fs::is_directory(path)) access &= kExecute | kReadFile | kWriteFile | kTruncate;
  const PathRule rule{access, target.get()};
  if (syscall(system_call::kLandlockAddRule, ruleset.get(), kRulePathBeneath, &rule, 0) != 0)
    throw_errno("cannot add " + path.string() + " to the sandbox");
}

Descriptor create_ruleset(const RulesetAttributes& handled) {
  const std::size_t size = handled.scoped != 0 ? sizeof handled : sizeof handled.files;
  return Descriptor(static_cast<int>(syscall(system_call::kLandlockCreateRuleset, &handled, size, 0)));
}

}  // namespace

Descriptor make_ruleset(const std::vector<fs::path>& readable, const std::vector<fs::path>& writable) {
  const long abi = syscall(system_call::kLandlockCreateRuleset, nullptr, 0, kAskVersion);
  RulesetAttributes handled{.files = kRefer - 1};
  if (abi >= 2) handled.files |= kRefer;
  if (abi >= 3) handled.files |= kTruncate;
  if (abi >= 6) handled.scoped = kScopeSocketsAndSignals;
  Descriptor ruleset = create_ruleset(handled);
  // Some kernels of Red Hat 9 claim version 6 and lack its scope for signals.
  if (!ruleset && errno == EINVAL && handled.scoped != 0) ruleset = create_ruleset({.files = handled.files});
  if (!ruleset) throw_errno("cannot make a Landlock ruleset");
  for (const fs::path& path : readable) allow(ruleset, path, kExecute | kReadFile | kReadFolder);
  for (const fs::path& path : writable) allow(ruleset, path, handled.files);
  // The child gives its lowest descriptors fixed meanings before it enters the ruleset.
  return Descriptor(fcntl(ruleset.get(), F_DUPFD_CLOEXEC, 16));
}

bool enter_ruleset(const Descriptor& ruleset) noexcept {
  return syscall(system_call::kLandlockRestrictSelf, ruleset.get(), 0) == 0;
}

}  // namespace gridmark
