#include "course/batch/counted_attempts.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/batch/attempt_order.h"
#include "course/batch/credit.h"

namespace gridmark {
namespace {

/// A group's file that can be graded stays the group's, and one member's folder is then their own work.
Counted counted_for(const Enrolment& person, const Credit& credit) {
  const bool is_own = std::ranges::count(person.accounts, credit.account) > 0;
  return {attempt_text(*credit.attempt), is_own || credit.attempt->handed_in.source.empty() ? credit.account : ""};
}

}  // namespace

CountedAttempts counted_attempts(const ClassList& list, const Manifest& manifest) {
  CountedAttempts counted;
  for (const std::string& lab : manifest.labs) {
    const std::vector<std::optional<Credit>> credits = credits_for(lab, list, manifest);
    for (std::size_t i = 0; i < credits.size(); ++i) {
      for (const std::string& key : list.people[i].keys)
        counted[lab][key] = credits[i] ? counted_for(list.people[i], *credits[i]) : Counted();
    }
  }
  return counted;
}

std::vector<std::string> changes_since(const CountedAttempts& before, const ClassList& list, const Manifest& manifest) {
  std::vector<std::string> changes;
  for (const auto& entry : before) {
    const auto& [lab, earlier] = entry;
    const std::vector<std::optional<Credit>> credits = credits_for(lab, list, manifest);
    for (std::size_t i = 0; i < credits.size(); ++i) {
      const std::string now = credits[i] ? attempt_text(*credits[i]->attempt) : "nothing";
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
