#pragma once

#include <span>
#include <string>
#include <vector>

namespace gridmark {

/// One visit of a thread to a source line.
struct Step {
  int line = 0;
  std::vector<std::string> events;
  bool faulty = false;
};

/// Each step's source line with its events below it. Of a loop whose turns are alike, only the first and the last are
/// shown; a turn that takes another path, or has a fault, is not like the others.
std::string list_steps(std::span<const Step> steps, const std::string& source);

}  // namespace gridmark
