#include "support/temp_names.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "support/text.h"

namespace gridmark {

std::string temp_prefix(int pid) {
  // Machines and containers that share a folder may have processes with the same number.
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  std::error_code unknown;
  const fs::path pid_namespace = fs::read_symlink("/proc/self/ns/pid", unknown);
  return "gridmark-" + digest({host.data(), pid_namespace.native(), std::to_string(pid)}).substr(0, 10);
}

void remove_temp_folders(const fs::path& parent, const std::vector<int>& pids) {
  std::vector<std::string> prefixes(pids.size());
  std::ranges::transform(pids, prefixes.begin(), temp_prefix);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
    const std::string name = entry.path().filename();
    if (std::ranges::any_of(prefixes, [&](const std::string& prefix) { return name.starts_with(prefix); }))
      fs::remove_all(entry.path(), ignored);
  }
}

}  // namespace gridmark
