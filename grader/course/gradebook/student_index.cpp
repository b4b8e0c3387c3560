#include "course/gradebook/student_index.h"

#include <fmt/format.h>

#include "support/errors.h"

namespace gridmark {

std::optional<std::size_t> StudentIndex::find(const std::string& who) const {
  if (const auto keyed = by_key_.find(who); keyed != by_key_.end()) return keyed->second;
  const std::vector<std::size_t> found = directory_.find(who);
  if (found.size() > 1)
    throw SetupError(fmt::format("`{}` could be {} or {}; give one of those", who, keys_[found[0]], keys_[found[1]]));
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::size_t StudentIndex::at(const std::string& who) const {
  if (const std::optional<std::size_t> found = find(who)) return *found;
  throw SetupError("there is no student `" + who + "` in this run; see the first column of its gradebook.csv");
}

}  // namespace gridmark
