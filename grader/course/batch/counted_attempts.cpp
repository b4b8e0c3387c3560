#include "course/batch/counted_attempts.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/enrolment/counted_attempt.h"
#include "course/run_folder/attempt_order.h"

namespace gridmark {
namespace {

/// A group's file that can be graded stays the group's, and one member's folder is then their own work.
Counted counted_for(const ClassMember& person, const CountedAttempt& counted) {
  const bool is_own = std::ranges::count(person.accounts, counted.account) > 0;
  return {attempt_text(*counted.attempt), is_own || counted.attempt->handed_in.source.empty() ? counted.account : ""};
}

}  // namespace

CountedBefore counted_before(const ClassList& list, const Manifest& manifest) {
  CountedBefore counted;
  for (const std::string& lab : manifest.labs) {
    const std::vector<std::optional<CountedAttempt>> all_counted = counted_attempts(lab, list, manifest);
    for (std::size_t i = 0; i < all_counted.size(); ++i) {
      for (const std::string& key : list.people[i].keys)
        counted[lab][key] = all_counted[i] ? counted_for(list.people[i], *all_counted[i]) : Counted();
    }
  }
  return counted;
}

std::vector<std::string> changes_since(const CountedBefore& before, const ClassList& list, const Manifest& manifest) {
  std::vector<std::string> changes;
  for (const auto& entry : before) {
    const auto& [lab, earlier] = entry;
    const std::vector<std::optional<CountedAttempt>> all_counted = counted_attempts(lab, list, manifest);
    for (std::size_t i = 0; i < all_counted.size(); ++i) {
      const std::string now = all_counted[i] ? attempt_text(*all_counted[i]->attempt) : "nothing";
      for (const std::string& key : list.people[i].keys) {
        const auto was = earlier.find(key);
        if (was == earlier.end() || was->second.text.empty()) continue;
        // A time or an upload's number that has only now been learnt is no change.
        if (!now.starts_with(was->second.text))
          changes.push_back(fmt::format("{} {}: {} -> {}", list.people[i].student, lab, was->second.text, now));
        break;
      }
    }
  }
  return changes;
}

}  // namespace gridmark
