#include "support/memory_limit.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "support/files.h"
#include "support/text.h"

namespace gridmark {

std::uint64_t usable_memory() {
  std::uint64_t least = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::ifstream groups("/proc/self/cgroup");
  // Each line has a number, the controllers and a path. Version 2 of control groups names no controller.
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() != 3 || !(fields[1].empty() || contains(fields[1], "memory"))) continue;
    const fs::path root = fs::path("/sys/fs/cgroup") / fields[1];
    const char* const name = fields[1].empty() ? "memory.max" : "memory.limit_in_bytes";
    for (fs::path group = fs::path(fields[2]).relative_path();; group = group.parent_path()) {
      if (std::uint64_t limit = 0; std::ifstream(root / group / name) >> limit) least = std::min(least, limit);
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace gridmark
