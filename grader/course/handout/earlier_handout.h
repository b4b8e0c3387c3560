// Reads the handout that is already in a folder, so that a new week can join the weeks before.
#pragma once

#include "course/handout/package.h"
#include "course/term/course.h"

namespace gridmark {

class EarlierHandout {
 public:
  EarlierHandout() = default;
  /// It has no labs if the folder is new or empty. Throws SetupError for a folder that is no handout.
  explicit EarlierHandout(const fs::path& folder);

  const std::vector<std::string>& labs() const { return labs_; }
  bool has_solutions(const std::string& lab) const;
  /// Its kit, which has each lab and its stub as they were handed out.
  Installation kit() const { return {folder_ / "kit/bin/gridmark"}; }
  /// What it told students of the term.
  Course course() const;

  /// The files of all labs but those `remade`, as they are now. Empty if there are no other labs.
  Package files_without(const std::vector<std::string>& remade) const;

 private:
  fs::path folder_;
  std::set<fs::path> paths_;
  std::vector<std::string> labs_;
};

/// Where a handout has its course.yaml.
fs::path course_in_handout();

}  // namespace gridmark
