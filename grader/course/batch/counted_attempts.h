// What counted for each student before a download, and what the download changed of that.
#pragma once

#include "course/enrolment/class_list.h"

namespace gridmark {

struct Counted {
  std::string text;       ///< of the attempt; empty if there was none
  std::string to_settle;  ///< the account whose attempt a file of the staff's for this student would replace
};

/// By lab, then by each key of each student.
using CountedBefore = std::map<std::string, std::map<std::string, Counted>>;

CountedBefore counted_before(const ClassList& list, const Manifest& manifest);

/// A line for each student whose counted attempt is another one now.
std::vector<std::string> changes_since(const CountedBefore& before, const ClassList& list, const Manifest& manifest);

}  // namespace gridmark
