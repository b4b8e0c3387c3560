// Joins what the runs showed with what the source's text and the compiler say.
#pragma once

#include <functional>
#include <set>

#include "evidence/suspect.h"

namespace gridmark {

/// A finding, and the cases that show it.
struct SeenFinding {
  Finding finding;
  std::set<std::string> cases;
  std::size_t function = 0;          ///< its place among the lab's
  const Suspect* suspect = nullptr;  ///< the one that explains it
};

/// Gives each error the first suspect that explains it as its cause.
void attribute_causes(const std::vector<Suspect>& suspects, std::vector<SeenFinding>& findings);

/// For a sentence about the inputs of a wrong element. It has no line, and is left out where a symptom says more.
Suspect suspect_of_influence(std::string sentence, std::size_t function);

/// Moves each warning that is on one of a finding's lines into that finding, and returns the others.
std::vector<CompilerWarning> attach_warnings(std::vector<CompilerWarning> warnings, std::vector<Finding>& findings);

}  // namespace gridmark
